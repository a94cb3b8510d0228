#pragma once

#include "ui/window/lecture_keys.h"
#include "ui/window/menus.h"

namespace attnlab {

/// Puts the window together from its parts.
class MainWindow : public QWidget {
public:
    explicit MainWindow(Environment environment = {});
    ~MainWindow() override;

    Document& document() { return m_document; }
    Player& player() { return m_player; }
    Lecture& lecture() { return m_lecture; }
    SceneFiles& files() { return m_files; }

    /// With the size and panels that it last closed with, or else maximized.
    void showAsLeft();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    Document m_document;
    Player m_player{m_document};
    Lecture m_lecture{m_player};
    Panes m_panes{*this, m_lecture};
    SceneFiles m_files{m_panes};
    Exporting m_exporting{m_panes};
    Presenter m_presenter{m_panes};
    LectureKeys m_keys{m_panes, m_presenter};
    Menus m_menus{m_panes, m_files, m_exporting, m_presenter};
    bool m_mayClose = false;
};

} // namespace attnlab
