#include "ui/window/main_window.h"

#include "ui/window/menus.h"

namespace attnlab {

MainWindow::MainWindow(Environment environment) : m_document(environment)
{
    setMinimumSize(900, 600);
    BarCommands commands = addMenus(m_panes, m_files, m_presenter);
    commands.advance = addLectureKeys(m_panes, m_files, m_presenter);
    m_panes.build(commands);
    addSwipes(m_panes, commands.advance);
    emit m_document.stateChanged();
    emit m_lecture.changed();
}

MainWindow::~MainWindow()
{
    // The views refer to members, so they must go first.
    for (QObject* source : std::initializer_list<QObject*>{&m_document, &m_player, &m_lecture})
        source->blockSignals(true);
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::showAsLeft()
{
    const QSettings settings;
    m_panes.showInputs->setChecked(settings.value("inputs").toBool());
    m_panes.showNotes->setChecked(settings.value("notes").toBool());
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        resize(screen()->availableSize());
        setWindowState(Qt::WindowMaximized);
    }
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, false));
    show();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_panes.focusLecture();
    if (m_files.hasChanges() && !std::exchange(m_mayClose, false)) {
        event->ignore();
        m_files.leaveBoth([this] {
            m_mayClose = true;
            QTimer::singleShot(0, this, &QWidget::close); // once the question has gone
        });
        return;
    }
    m_presenter.showOn(nullptr);
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("inputs", m_panes.showInputs->isChecked());
    settings.setValue("notes", m_panes.showNotes->isChecked());
}

} // namespace attnlab
