#pragma once

#include "ui/document/player.h"
#include "ui/figures/canvas/widget_style.h"
#include "ui/figures/moment/figures.h"

#include <QWidget>

namespace attnlab {

/// As one step of undo. The edit is copied, because it may belong to a moment that it replaces.
inline void perform(Document& document, const SceneAction& action)
{
    document.edit(displayText(action.name).toLower(), Document::Edit(action.edit));
}

/// Shows a figure of the player's moment, and animates with it.
class PictureView : public QWidget {
public:
    PictureView(Player& player, Figure figure, QWidget* parent = nullptr);

    /// Of the moment that the playhead is at.
    const Picture& picture() { return pictureOf(m_player.moment()); }

protected:
    Player& player() const { return m_player; }
    const Moment& moment() const { return *m_player.moment(); }
    Document& document() const { return m_player.document(); }
    Target targetAt(QPointF point);
    /// Follows a target that is a site, a word of the arcs, a choice of the overview, a position or an action.
    void goTo(const Target& target);

    virtual Picture draw(const Moment& moment) const { return m_figure(styleOf(*this), moment, size()); }
    /// Call when draw() would now give another picture for the same moment.
    void redraw();

    void customEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }

private:
    const Picture& pictureOf(const MomentPtr& moment);
    /// Brings m_frame up to the player's transition, and returns where it changed.
    QRegion catchUp();

    Player& m_player;
    Figure m_figure;
    std::map<MomentPtr, Picture> m_pictures;
    Picture m_frame;
    bool m_behind = true;
};

/// Shows a picture that follows no player. Call update() when `draw` would give another.
class DrawnView : public QWidget {
public:
    using Draw = std::function<Picture(const QWidget& view)>;
    explicit DrawnView(Draw draw) : m_draw(std::move(draw)) {}

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Draw m_draw;
};

} // namespace attnlab
