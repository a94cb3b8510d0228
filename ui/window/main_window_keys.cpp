#include "ui/experiments/experiment_window.h"
#include "ui/window/main_window.h"
#include "ui/window/side_column.h"
#include "ui/window/slide_view.h"
#include "ui/window/top_bar.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// A control that was reached by keyboard keeps the keys that work it.
bool worksControl(QObject* control, int key)
{
    if (qobject_cast<QAbstractButton*>(control) != nullptr)
        return key == Qt::Key_Space;
    return qobject_cast<QAbstractSlider*>(control) != nullptr && (key == Qt::Key_Left || key == Qt::Key_Right);
}

QWidget* firstControlIn(QWidget& group)
{
    for (QWidget* widget : group.findChildren<QWidget*>())
        if (widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
            qobject_cast<QScrollArea*>(widget) == nullptr)
            return widget;
    return nullptr;
}

} // namespace

void MainWindow::addLectureKeys()
{
    command("Next stage", {{"Right"}}, [this] { advance(1); });
    command("Previous stage", {{"Left"}}, [this] { advance(-1); });
    command("Next step", {{"Shift+Right"}}, [this] { m_player.stepWhole(1); });
    command("Previous step", {{"Shift+Left"}}, [this] { m_player.stepWhole(-1); });
    command("Play", {{"Space"}}, [this] {
        if (m_slide->experiment() != nullptr)
            m_slide->experiment()->togglePlaying();
        else
            m_player.setPlaying(!m_player.isPlaying());
    });
    command("Start", {{"Home"}}, [this] { m_player.goTo(0); });
    command("Finish", {{"End"}}, [this] { m_player.goToEnd(); });
    for (int i = 0; i < std::min(sizeOf(scoreFunctions()), 9); ++i)
        command("Score", {{QString::number(i + 1)}}, [this, i] { chooseScoreAt(m_document, i); });
    command("All heads", {{"H"}}, [this] {
        if (m_player.moment()->isLayered())
            m_player.adjust([](Viewpoint& view) { view.overview = !view.overview; }, false);
    });
    command("Next head", {{"N"}}, [this] { stepSite(1); });
    command("Previous head", {{"Shift+N"}}, [this] { stepSite(-1); });
    command("Next group of controls", {{"F6"}}, [this] { focusNextGroup(); });
    command("Leave", {{"Esc"}}, [this] { leave(); });
}

void MainWindow::advance(int direction)
{
    if (!m_blank->isHidden()) {
        setBlank(false);
        return;
    }
    const bool moved =
        (m_slide->experiment() != nullptr && m_slide->experiment()->advance(direction)) || m_lecture.advance(direction);
    if (!moved && direction > 0 && !m_header->isHidden())
        announce("This lesson ends here. Ctrl+K opens another.", false);
}

void MainWindow::stepSite(int direction)
{
    const Moment& moment = *m_player.moment();
    if (const int count = moment.hasSite() ? sizeOf(moment.trace->sites) : 0; count > 1)
        m_player.openSite((moment.view.site + direction + count) % count);
}

/// One thing at each press, so that Esc does not end a presentation by surprise.
void MainWindow::leave()
{
    if (!m_blank->isHidden()) {
        setBlank(false);
    } else if (m_document.isBusy()) {
        m_document.cancel();
    } else if (m_slide->isZoomed() || m_slide->hasSpotlight()) {
        m_slide->zoom(0);
        m_slide->setSpotlight(false);
    } else if (m_present->isChecked()) {
        m_present->trigger();
    } else {
        m_player.select(std::nullopt);
    }
    focusLecture();
}

void MainWindow::focusNextGroup()
{
    const std::vector<QWidget*> groups{m_header,      m_slide->experiment(), m_side,     m_inputs,
                                       m_lessonPanel, m_lessonBar,           m_transport};
    auto next = std::find_if(groups.begin(), groups.end(), [this](const QWidget* group) {
        return group != nullptr && group->isAncestorOf(focusWidget());
    });
    for (next = next == groups.end() ? groups.begin() : next + 1; next != groups.end(); ++next)
        if (QWidget* control = *next != nullptr ? firstControlIn(**next) : nullptr) {
            control->setFocus(Qt::TabFocusReason);
            return;
        }
    focusLecture();
}

void MainWindow::popUp(QMenu& menu)
{
    menu.popup(mapToGlobal(QPoint(m_em, 3 * m_em)));
    if (QAction* first = menu.actions().value(0); first != nullptr && first->menu() == nullptr)
        menu.setActiveAction(first);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_blank && event->type() == QEvent::MouseButtonPress)
        setBlank(false);
    if (watched == m_projector && event->type() == QEvent::Resize)
        m_blank->setGeometry(m_projector->rect());
    if (watched == m_projector && event->type() == QEvent::Close)
        QTimer::singleShot(0, this, [this] { setPresenting(false); });
    if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) || !watched->isWidgetType() ||
        QApplication::activeModalWidget() != nullptr)
        return false;
    const QWidget* top = static_cast<QWidget*>(watched)->window();
    while (top->windowType() == Qt::Popup && top->parentWidget() != nullptr)
        top = top->parentWidget()->window();
    if (top != this && top != m_projector)
        return false;

    const auto* press = static_cast<QKeyEvent*>(event);
    const int key = press->key();
    if (event->type() == QEvent::ShortcutOverride) {
        const bool kept = worksControl(watched, key);
        event->setAccepted(kept || event->isAccepted());
        return kept;
    }
    if (auto* button = qobject_cast<QToolButton*>(watched); button != nullptr && key == Qt::Key_Return) {
        button->menu() != nullptr ? button->showMenu() : button->click();
        return true;
    }
    if (key != Qt::Key_PageDown && key != Qt::Key_PageUp)
        return false;
    while (QWidget* popup = QApplication::activePopupWidget())
        popup->close();
    focusLecture();
    advance(key == Qt::Key_PageDown ? 1 : -1);
    return true;
}

} // namespace attnlab
