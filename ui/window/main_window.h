#pragma once

#include "ui/document/player.h"
#include "ui/export/render.h"
#include "ui/window/scene_files.h"

#include <QWidget>

class QLabel;

namespace attnlab {

class SideColumn;

/// Arranges the views and gives the keys their meaning. Its commands are in main_window_actions.cpp.
class MainWindow : public QWidget {
public:
    explicit MainWindow(Environment environment = {});
    ~MainWindow() override;

    Document& document() { return m_document; }
    Player& player() { return m_player; }

protected:
    /// A clicker's keys step, whatever has the focus.
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildViews(QMenu* sceneMenu, const QList<QAction*>& barActions);
    void arrange();
    /// A line over the stage that goes away by itself.
    void announce(const QString& message, bool refusal);

    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run);
    QMenu* buildSceneMenu();
    void addExperiments(QMenu& menu);
    void addEditCommands(QMenu& menu);
    void addViewCommands(QMenu& menu);
    QList<QAction*> buildBarActions();
    void addLectureKeys();
    void paste();
    ExportOptions exportOptions() const;
    void showExportDialog();
    void copyCurrentFigure();
    void setPresenting(bool presenting);
    void showKeys();

    Document m_document;
    Player m_player;
    SceneFiles m_files;
    std::optional<ExportOptions> m_export; ///< as last chosen for this scene
    int m_em = 0;

    QTimer m_messageTimer;

    QAction* m_showInputs = nullptr;
    QAction* m_present = nullptr;
    QWidget* m_stage = nullptr;
    SideColumn* m_side = nullptr;
    QWidget* m_inputs = nullptr;
    QWidget* m_inputsRule = nullptr;
    QWidget* m_arithmetic = nullptr;
    QWidget* m_transport = nullptr;
    QWidget* m_training = nullptr;
    QWidget* m_blank = nullptr;
    QLabel* m_message = nullptr;
};

} // namespace attnlab
