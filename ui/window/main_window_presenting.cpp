#include "ui/editors/controls.h"
#include "ui/window/look.h"
#include "ui/window/main_window.h"
#include "ui/window/slide_view.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// A submenu of choices that the next start remembers. `choose` is called at once for a remembered one.
QList<QAction*> addRememberedChoices(QMenu& menu, const QString& title, const QStringList& names,
                                     const std::function<void(int)>& choose)
{
    QMenu* submenu = menu.addMenu(title);
    auto* group = new QActionGroup(submenu);
    const int remembered = std::max(0, static_cast<int>(names.indexOf(QSettings().value(title).toString())));
    for (int i = 0; i < names.size(); ++i) {
        QAction* action = submenu->addAction(names[i], submenu, [=] {
            QSettings().setValue(title, names[i]);
            choose(i);
        });
        action->setCheckable(true);
        action->setChecked(i == remembered);
        group->addAction(action);
    }
    if (remembered > 0)
        choose(remembered);
    return group->actions();
}

/// The projector is taken to be a screen that the window is not on.
QScreen* otherScreen(const QWidget& window)
{
    for (QScreen* screen : QGuiApplication::screens())
        if (!screen->geometry().intersects(window.screen()->geometry()))
            return screen;
    return nullptr;
}

} // namespace

void MainWindow::addViewCommands(QMenu& menu)
{
    const QList<QAction*> themes =
        addRememberedChoices(menu, "Theme", textList(themeNames()).mid(0, static_cast<int>(Theme::Grey)),
                             [this](int i) { setTheme(static_cast<Theme>(i)); });
    command("Next theme", {{"T"}},
            [themes] { themes[(static_cast<int>(currentTheme()) + 1) % themes.size()]->trigger(); });
    addRememberedChoices(menu, "Colour map", textList(colourMapNames()), [this](int i) {
        m_player.adjust([i](Viewpoint& view) { view.colours = static_cast<ColourMap>(i); }, false);
    });
    addRememberedChoices(menu, "Decimals", {"2", "3", "4"},
                         [this](int i) { m_player.adjust([i](Viewpoint& view) { view.decimals = i + 2; }, false); });
    addRememberedChoices(menu, "Motion", {"animated", "reduced"}, [this](int i) { m_player.setReducedMotion(i == 1); });
}

void MainWindow::addPresentCommands(QMenu& menu)
{
    m_present = toggle("Present", {{"F5"}, {"Shift+F5"}}, [this](bool on) { setPresenting(on); });
    m_topActions << m_present;
    m_showControls = toggle("Show the controls", {{"C"}}, [this](bool) { arrange(); });
    m_showControls->setEnabled(false);
    menu.addActions({m_present, m_showControls, command("Swap the screens", {}, [this] {
                         if (m_projector == nullptr) {
                             announce("This swaps the projector and the laptop while you present on two screens.",
                                      true);
                             return;
                         }
                         QScreen* laptop = screen();
                         showNormal();
                         setGeometry(m_projector->screen()->availableGeometry());
                         showOn(laptop);
                     })});

    QMenu* figures = menu.addMenu("Figures\tV");
    connect(figures, &QMenu::aboutToShow, this, [this, figures] {
        figures->clear();
        for (const std::string& view : suitableViews(*m_player.moment())) {
            QAction* action = figures->addAction(displayText(view).replace("+", " and "), this,
                                                 [this, view] { m_lecture.setView(view); });
            action->setCheckable(true);
            action->setChecked(view == m_lecture.view());
        }
    });
    command("Other figures", {{"V"}}, [this] {
        const std::vector<std::string> views = suitableViews(*m_player.moment());
        const auto shown = std::find(views.begin(), views.end(), m_lecture.view());
        if (needSlide() && !views.empty())
            m_lecture.setView(shown == views.end() || shown + 1 == views.end() ? views.front() : shown[1]);
    });
    menu.addSeparator();
    menu.addActions({command("Ask the class", {{"A"}}, [this] { m_player.ask(); }),
                     toggle("Ask before every stage", {{"Shift+A"}}, [this](bool on) {
                         m_player.setAsksAlways(on);
                         announce(on ? "Every stage is asked first" : "Stages are shown at once", false);
                     })});
    menu.addSeparator();
    const auto onSlide = [this](const std::function<void()>& work) {
        return [this, work] {
            if (needSlide())
                work();
        };
    };
    menu.addActions(
        {command("Zoom in", {{"+"}, {"="}, {"Ctrl++"}, {"Ctrl+="}}, onSlide([this] { m_slide->zoom(1); })),
         command("Zoom out", {{"-"}, {"Ctrl+-"}}, onSlide([this] { m_slide->zoom(-1); })),
         command("The whole slide", {{"Ctrl+0"}}, onSlide([this] { m_slide->zoom(0); })),
         command("Spotlight", {{"S"}}, onSlide([this] { m_slide->setSpotlight(!m_slide->hasSpotlight()); })),
         command("Blank the screen", {{"B"}}, [this] { setBlank(m_blank->isHidden()); })});
    command("Blank, as many clickers send it", {{"."}},
            [this] { setBlank(m_present->isChecked() && m_blank->isHidden()); });
    for (const auto& [key, direction] : {std::pair("Left", QPoint(-1, 0)), std::pair("Right", QPoint(1, 0)),
                                         std::pair("Up", QPoint(0, -1)), std::pair("Down", QPoint(0, 1))})
        command("Move the pointer", {{QStringLiteral("Alt+") + key}},
                [this, way = direction] { m_slide->nudgePointer(way); });
}

bool MainWindow::needSlide()
{
    if (!showsSlide())
        announce("This works on a slide: press F5 to present.", true);
    return showsSlide();
}

void MainWindow::setTheme(Theme theme)
{
    applyTheme(theme);
    if (m_em > 0)
        setStyleSheet(windowStyleSheet(m_em));
    m_player.adjust([](Viewpoint&) {}, false); // a new moment, so every figure is drawn again
}

void MainWindow::setPresenting(bool presenting)
{
    focusLecture();
    for (QAction* panel : {m_showInputs, m_editLesson, m_showControls})
        panel->setChecked(false);
    m_present->setChecked(presenting);
    m_showControls->setEnabled(presenting);
    m_slide->zoom(0);
    m_slide->setSpotlight(false);
    m_blank->hide();
    showOn(presenting ? otherScreen(*this) : nullptr);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting && m_projector == nullptr));
    arrange();
    focusLecture();
}

/// Null brings the slide back into this window.
void MainWindow::showOn(QScreen* projector)
{
    if (QWidget* old = std::exchange(m_projector, nullptr)) {
        m_middle->insertWidget(0, m_slide, 1);
        m_blank->setParent(this);
        old->hide();
        old->deleteLater();
    }
    if (projector == nullptr)
        return;
    m_projector = new QWidget(this, Qt::Window | Qt::FramelessWindowHint);
    m_projector->setObjectName("projector");
    m_projector->setWindowTitle("Attention Lab: projector");
    m_projector->setAttribute(Qt::WA_ShowWithoutActivating);
    m_projector->addActions(actions());
    auto* layout = new QVBoxLayout(m_projector);
    layout->setContentsMargins({});
    layout->addWidget(m_slide);
    m_blank->setParent(m_projector);
    m_projector->setScreen(projector);
    m_projector->setGeometry(projector->geometry());
    m_projector->showFullScreen();
    // If it is unplugged, the lecture goes on here.
    connect(
        projector, &QObject::destroyed, m_projector, [this] { setPresenting(true); }, Qt::QueuedConnection);
    arrange();
}

void MainWindow::setBlank(bool blank)
{
    m_blank->setVisible(blank);
    m_blank->raise();
    if (blank && m_projector != nullptr)
        announce("The projector is blank", false);
}

} // namespace attnlab
