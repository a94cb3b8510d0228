#pragma once

#include "ui/document/autosave.h"
#include "ui/export/render.h"
#include "ui/window/scene_files.h"

#include <QAction>
#include <QWidget>

class QBoxLayout;
class QLabel;

namespace attnlab {

class ExperimentWindow;
class RestoreBar;
class SideColumn;
class SlideView;

/// Arranges the views and gives the keys their meaning. Its commands are in main_window_*.cpp.
class MainWindow : public QWidget {
public:
    explicit MainWindow(Environment environment = {});
    ~MainWindow() override;

    Document& document() { return m_document; }
    Player& player() { return m_player; }
    Lecture& lecture() { return m_lecture; }

    /// With the size and panels that it last closed with, or else maximized.
    void showAsLeft();
    /// Keeps unsaved work under `folder` from now on, and offers what an earlier window left there.
    Autosave& startAutosave(const QString& folder);

protected:
    /// A clicker's keys step, whatever has the focus.
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildViews(QMenu* sceneMenu);
    void arrange();
    void updateTitle();
    /// Commits what is being typed, and hands the keys back to the lecture.
    void focusLecture();
    /// A line over the stage that goes away by itself.
    void announce(const QString& message, bool refusal);
    bool restore(const WorkFolder& work);

    // main_window_actions.cpp
    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run);
    QAction* toggle(const QString& text, const QList<QKeySequence>& keys, const std::function<void(bool)>& run);
    QMenu* buildSceneMenu();
    void addExperiments(QMenu& menu);
    ExperimentWindow* makeExperiment(Experiment kind, QWidget* parent);
    void addFileCommands(QMenu& menu);
    void addEditCommands(QMenu& menu);
    void addCompareCommands(QMenu& menu);
    void addLessonCommands(QMenu& menu);
    void paste();

    // main_window_keys.cpp
    void addLectureKeys();
    void advance(int direction);
    void stepSite(int direction);
    void leave();
    void focusNextGroup();
    void popUp(QMenu& menu);

    // main_window_export.cpp
    void addExportCommands(QMenu& menu);
    std::string exportedView() const;
    void showExportDialog();
    void copyCurrentFigure();
    void exportLesson(bool endsOnly);

    // main_window_presenting.cpp
    void addViewCommands(QMenu& menu);
    void addPresentCommands(QMenu& menu);
    void setTheme(Theme theme);
    void setPresenting(bool presenting);
    void showOn(QScreen* projector);
    void setBlank(bool blank);
    bool showsSlide() const { return m_present->isChecked() || m_lecture.page() != nullptr; }
    /// Says how to get a slide if there is none.
    bool needSlide();

    Document m_document;
    Player m_player;
    Lecture m_lecture;
    SceneFiles m_files;
    std::unique_ptr<Autosave> m_autosave;
    std::optional<ExportOptions> m_export; ///< as last chosen for this scene
    int m_em = 0;
    QTimer m_messageTimer;

    QAction* m_showInputs = nullptr;
    QAction* m_editLesson = nullptr;
    QAction* m_showNotes = nullptr;
    QAction* m_showControls = nullptr;
    QAction* m_present = nullptr;
    QAction* m_allScores = nullptr;
    QList<QAction*> m_topActions;
    QList<QAction*> m_lessonActions;

    QWidget* m_header = nullptr;
    QWidget* m_settings = nullptr;
    RestoreBar* m_restore = nullptr;
    QBoxLayout* m_middle = nullptr;
    QWidget* m_stage = nullptr;
    SideColumn* m_side = nullptr;
    QWidget* m_sideRule = nullptr;
    SlideView* m_slide = nullptr;
    QWidget* m_projector = nullptr; ///< holds the slide while it is on another screen
    QWidget* m_inputs = nullptr;
    QWidget* m_lessonPanel = nullptr;
    QWidget* m_panelRule = nullptr;
    QWidget* m_footRule = nullptr;
    QWidget* m_arithmetic = nullptr;
    QWidget* m_notes = nullptr;
    QWidget* m_lessonBar = nullptr;
    QWidget* m_transport = nullptr;
    QWidget* m_training = nullptr;
    QWidget* m_blank = nullptr;
    QLabel* m_message = nullptr;
};

} // namespace attnlab
