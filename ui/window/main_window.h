#pragma once

#include "ui/window/panes/presenter.h"
#include "ui/window/panes/scene_files.h"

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
    Panes& panes() { return m_panes; }

    /// With the size and panels that it last closed with, or else maximized.
    void showAsLeft();

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { m_panes.arrange(); }
    void closeEvent(QCloseEvent* event) override;

private:
    Document m_document;
    Player m_player{m_document};
    Lecture m_lecture{m_player};
    Panes m_panes{*this, m_lecture};
    SceneFiles m_files{m_panes};
    Presenter m_presenter{m_panes};
    bool m_mayClose = false;
};

} // namespace attnlab
