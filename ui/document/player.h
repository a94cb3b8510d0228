#pragma once

#include "ui/document/document.h"

#include <QTimer>
#include <QVariantAnimation>

namespace attnlab {

/// What is on screen: a fraction of the way from one moment to another.
struct Transition {
    MomentPtr earlier;
    MomentPtr later;
    double fraction = 1;
};

/// The one owner of the playhead, the selection and the animation. Views listen to it, never to each other.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Document& document);

    Document& document() const { return m_document; }
    /// Where the playhead is. An animation only catches up with it.
    const MomentPtr& moment() const { return m_moment; }
    const Transition& transition() const { return m_transition; }
    int position() const;
    bool isAnimating() const { return m_animation.state() == QAbstractAnimation::Running; }

    void goTo(int target);
    /// A stage that is put as a question is answered first.
    void stepStage(int direction);
    /// Puts the next stage as a question.
    void ask();
    void setAsksAlways(bool always) { m_asksAlways = always; }
    /// To the same stage of the next or previous step.
    void stepWhole(int direction);
    void goToEnd();
    /// Between two positions; the playhead takes the nearer one. Rest on it with goTo.
    void scrub(double place);
    void finishAnimation();

    bool isPlaying() const { return m_playing; }
    void setPlaying(bool playing);
    double speed() const { return m_speed; }
    void setSpeed(double speed);
    /// Every change is then a cut.
    void setReducedMotion(bool reduced) { m_reducedMotion = reduced; }

    /// A cell of the sheet; no cell clears the selection.
    void select(const std::optional<Cell>& cell);
    /// One of the scene's numbers, on the stage if it is there.
    void selectInput(const Cell& input);
    void selectInHeatmap(SiteCell cell);
    /// Shows a site, going to the weights of its last step if the current step does not involve it.
    void openSite(int site);
    /// Changes how the trace is looked at.
    void adjust(const std::function<void(Viewpoint&)>& change, bool animate = true);

signals:
    /// moment() is new.
    void moved();
    /// transition() is new.
    void frameChanged();
    void playingChanged();

private:
    enum class Motion { None, Quick, Forward, Backward };

    void followDocument(Document::Change change);
    void keepStage();
    void moveTo(int target, bool asking = false);
    Viewpoint viewAt(int position) const;
    MomentPtr momentFor(Viewpoint view) const;
    void show(Motion motion);

    Document& m_document;
    Viewpoint m_view;             ///< as asked for: a shorter output clamps it only while it is shorter
    std::optional<Stage> m_stage; ///< the playhead keeps its stage when a mask adds another
    MomentPtr m_moment;
    Transition m_transition;
    QVariantAnimation m_animation;
    QTimer m_beat;
    bool m_playing = false;
    bool m_asksAlways = false;
    bool m_reducedMotion = false;
    double m_speed = 1;
};

} // namespace attnlab
