#pragma once

#include "ui/window/bars/bars.h"
#include "ui/window/bars/restore_bar.h"

namespace attnlab {

class SideColumn;

/// The views of a window: which are shown and where, which has the keys, and the message that lies over them.
class Panes : public QObject {
public:
    Panes(QWidget& parent, Lecture& shown);
    /// Makes the views, which needs the commands, which in turn are made with command() and toggle().
    void build(const BarCommands& commands);

    /// Its keys work whether or not it is in a menu. A browser keeps Ctrl with N, T, W, PageUp and PageDown for itself.
    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run);
    QAction* toggle(const QString& text, const QList<QKeySequence>& keys, const std::function<void(bool)>& run);
    /// For a menu that a key opens.
    void popUp(QMenu& menu) const;

    void arrange();
    void restyle();
    /// Commits what is being typed, and hands the keys back to the lecture.
    void focusLecture();
    void focusNextGroup();
    /// Lines over the stage that go away by themselves.
    void announce(const QString& message) { showMessage(message, "notice", 2000); }
    /// The same for a file that was written. A page cannot see whether its download was allowed.
    void announceFile(const QString& message);
    void warn(const QString& message) { showMessage(message, "refusal", std::max(6000, 60 * sizeOf(message))); }
    /// The job gets a bar with its progress and Cancel.
    void watch(const Job& job, const QString& doing, const std::function<void()>& cancel);
    /// Cancels one of those jobs. False if none is busy.
    bool cancelJob();

    SlideView& slide() const { return *m_slide; }
    /// Moves the slide into another window, or with null back into this one.
    void projectSlide(QWidget* projector);
    bool showsSlide() const { return present->isChecked() || lecture.page() != nullptr; }
    bool showsControls() const { return !present->isChecked() || isProjected() || showControls->isChecked(); }
    /// The figures that are on screen, as a view.
    View shownView() const;
    RestoreBar& restoreBar() const { return *m_restore; }

    QWidget& window;
    Lecture& lecture;
    Player& player;
    Document& document;
    // What is shown follows these switches.
    QAction* showInputs;
    QAction* editLesson;
    QAction* showNotes;
    QAction* showControls;
    QAction* present;

private:
    bool isProjected() const { return m_slide->window() != &window; }
    void showMessage(const QString& message, const char* look, int milliseconds);

    int m_em = 0;
    bool m_stageFills = false; ///< as last arranged
    std::vector<std::pair<const Job*, std::function<void()>>> m_jobs;
    QTimer m_messageTimer;
    bool m_messageStays = false; ///< a trace that was asked for before the message must not sweep it away
    QBoxLayout* m_busyBars = vbox({});
    QBoxLayout* m_middle = nullptr;
    RestoreBar* m_restore = new RestoreBar;
    SideColumn* m_side = nullptr;
    SlideView* m_slide = nullptr;
    QLabel* m_message = spoken(plainLabel({}), {}, "message");
    QWidget* m_header = nullptr;
    QWidget* m_settings = nullptr;
    QWidget* m_stage = nullptr;
    QWidget* m_sideRule;
    QWidget* m_inputs = nullptr;
    QWidget* m_lessonPanel = nullptr;
    QWidget* m_panelRule;
    QWidget* m_footRule;
    QWidget* m_arithmetic = nullptr;
    QWidget* m_notes = nullptr;
    QWidget* m_speaker = nullptr;
    QWidget* m_lessonBar = nullptr;
    QWidget* m_transport = nullptr;
};

/// Fills a menu with the goals that fit what is on screen, and adds the keys for it and for a step of descent.
void addGoalCommands(Panes& panes, QMenu& menu);
/// The loss, the rate and what is frozen. Hidden unless the scene has a goal.
QWidget* goalBar(Document& document);

} // namespace attnlab
