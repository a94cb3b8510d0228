#include "ui/window/panes/presenter.h"

#include "ui/platform/places.h"

namespace attnlab {
namespace {

/// The projector is taken to be a screen that the window is not on.
QScreen* otherScreen(const QWidget& window)
{
    for (QScreen* screen : QGuiApplication::screens())
        if (!screen->geometry().intersects(window.screen()->geometry()))
            return screen;
    return nullptr;
}

} // namespace

Presenter::Presenter(Panes& panes) : m_panes(panes), m_blank(new QFrame(&panes.window))
{
    m_blank->setObjectName("blank");
    m_blank->setStyleSheet("background: black");
    m_blank->setCursor(Qt::BlankCursor);
    m_blank->hide();
    m_blank->installEventFilter(this);
    panes.window.installEventFilter(this);
    panes.showControls->setEnabled(false);
    connect(panes.present, &QAction::triggered, this, &Presenter::setPresenting);
}

void Presenter::addCommands(QMenu& menu)
{
    menu.addActions({m_panes.present, m_panes.showControls});
    if (!inBrowser())
        menu.addAction(m_panes.command(qsay("Swap the screens"), {}, [this] { swapScreens(); }));
    addFigureCommands(*menu.addMenu(qsay("Figures") + "\tV"));
    menu.addSeparator();
    menu.addActions({m_panes.command(qsay("Ask the class"), {{"A"}}, [this] { m_panes.player.ask(); }),
                     m_panes.toggle(qsay("Ask before every stage"), {{"Shift+A"}}, [this](bool on) {
                         m_panes.player.setAsksAlways(on);
                         m_panes.announce(on ? qsay("Every stage is asked first") : qsay("Stages are shown at once"));
                     })});
    menu.addSeparator();
    QAction* blank = m_panes.command(qsay("Blank the screen"), {{"B"}, {"."}},
                                     [this] { setBlank(!isBlank()); }); // clickers send "."
    blank->setEnabled(false);
    connect(m_panes.present, &QAction::toggled, blank, &QAction::setEnabled);
    const auto onSlide = [this](const std::function<void()>& work) {
        return [this, work] {
            if (needSlide())
                work();
        };
    };
    menu.addActions(
        {m_panes.command(qsay("Zoom in"), {{"+"}, {"="}, {"Ctrl++"}, {"Ctrl+="}},
                         onSlide([this] { m_panes.slide().zoom(1); })),
         m_panes.command(qsay("Zoom out"), {{"-"}, {"Ctrl+-"}}, onSlide([this] { m_panes.slide().zoom(-1); })),
         m_panes.command(qsay("The whole slide"), {{"Ctrl+0"}}, onSlide([this] { m_panes.slide().zoom(0); })),
         m_panes.command(qsay("Spotlight"), {{"S"}},
                         onSlide([this] { m_panes.slide().setSpotlight(!m_panes.slide().hasSpotlight()); })),
         blank});
    for (const auto& [key, direction] : {std::pair("Left", QPoint(-1, 0)), std::pair("Right", QPoint(1, 0)),
                                         std::pair("Up", QPoint(0, -1)), std::pair("Down", QPoint(0, 1))})
        m_panes.command(qsay("Move the pointer"), {{QStringLiteral("Alt+") + key}},
                        [this, way = direction] { m_panes.slide().nudgePointer(way); });
}

void Presenter::addFigureCommands(QMenu& menu)
{
    fillOnShow(menu, [this](QMenu& menu) {
        for (const View& view : suitableViews(*m_panes.player.moment()))
            addChecked(menu, displayText(view.label()), view == m_panes.lecture.view(),
                       [this, view] { m_panes.lecture.setView(view); });
    });
    m_panes.command(qsay("Other figures"), {{"V"}}, [this] {
        const std::vector<View> views = suitableViews(*m_panes.player.moment());
        if (needSlide() && !views.empty())
            m_panes.lecture.setView(views[(indexOf(views, m_panes.lecture.view()) + 1) % sizeOf(views)]);
    });
}

bool Presenter::needSlide()
{
    if (!m_panes.showsSlide())
        m_panes.warn(qsay("This works on a slide: press F5 to present."));
    return m_panes.showsSlide();
}

void Presenter::setPresenting(bool presenting)
{
    m_panes.focusLecture();
    for (QAction* panel : {m_panes.showInputs, m_panes.editLesson, m_panes.showControls})
        panel->setChecked(false);
    m_panes.present->setChecked(presenting);
    m_panes.showControls->setEnabled(presenting);
    m_panes.slide().zoom(0);
    m_panes.slide().setSpotlight(false);
    m_blank->hide();
    showOn(presenting ? otherScreen(m_panes.window) : nullptr);
    m_panes.window.setWindowState(
        m_panes.window.windowState().setFlag(Qt::WindowFullScreen, presenting && m_projector == nullptr));
    m_panes.arrange();
    m_panes.focusLecture();
}

void Presenter::swapScreens()
{
    if (m_projector == nullptr)
        return m_panes.warn(qsay("This swaps the projector and the laptop while you present on two screens."));
    QScreen* laptop = m_panes.window.screen();
    m_panes.window.showNormal();
    m_panes.window.setGeometry(m_projector->screen()->availableGeometry());
    showOn(laptop);
}

void Presenter::showOn(QScreen* screen)
{
    if (QWidget* old = std::exchange(m_projector, nullptr)) {
        m_panes.projectSlide(nullptr);
        m_blank->setParent(&m_panes.window);
        old->hide();
        old->deleteLater();
    }
    if (screen == nullptr)
        return;
    m_projector = new QWidget(&m_panes.window, Qt::Window | Qt::FramelessWindowHint);
    m_projector->setObjectName("projector");
    m_projector->setWindowTitle(qsay("Attention Lab: projector"));
    m_projector->setAttribute(Qt::WA_ShowWithoutActivating);
    m_projector->addActions(m_panes.window.actions());
    m_projector->installEventFilter(this);
    (new QVBoxLayout(m_projector))->setContentsMargins({});
    m_panes.projectSlide(m_projector);
    m_blank->setParent(m_projector);
    m_projector->setScreen(screen);
    m_projector->setGeometry(screen->geometry());
    m_projector->showFullScreen();
    // If it is unplugged, the lecture goes on here.
    connect(
        screen, &QObject::destroyed, m_projector, [this] { setPresenting(true); }, Qt::QueuedConnection);
}

void Presenter::setBlank(bool blank)
{
    m_blank->setGeometry(m_blank->parentWidget()->rect());
    m_blank->setVisible(blank);
    m_blank->raise();
    if (blank && m_projector != nullptr)
        m_panes.announce(qsay("The projector is blank"));
}

bool Presenter::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_blank && event->type() == QEvent::MouseButtonPress)
        setBlank(false);
    if (event->type() == QEvent::Resize)
        m_blank->setGeometry(m_blank->parentWidget()->rect());
    if (watched == m_projector && event->type() == QEvent::Close)
        QTimer::singleShot(0, this, [this] { setPresenting(false); });
    return false;
}

} // namespace attnlab
