#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/platform/page_web.h"
#include "ui/window/launch.h"
#include "ui/window/look.h"
#include "ui/window/main_window.h"

// The program in a browser: the window, joined to the page around it.

namespace attnlab {
namespace {

void listen(const std::string& event, const std::function<void(const QString&)>& call)
{
    webPage().call<void>("listen", event, pageCallback(call));
}

QString pageText(const char* name)
{
    return QString::fromStdString(webPage()[name].as<std::string>());
}

void followLinks(MainWindow& window)
{
    const auto open = [&window](const QString& link) {
        window.files().openLink(link);
        webPage().call<void>("showFragment", link.mid(link.indexOf('#')).toStdString());
    };
    // Once another scene is shown, the address would be a link to the wrong one.
    const auto forget = [] { webPage().call<void>("showFragment", std::string()); };
    if (const QString link = pageText("firstLink"); !link.isEmpty())
        window.files().openLink(link);
    listen("link", open);
    QObject::connect(&window.document(), &Document::replaced, &window, forget);
    QObject::connect(&window.document(), &Document::evaluated, &window, [forget](Document::Change change) {
        if (change != Document::Change::Opened)
            forget();
    });
}

void followPresenting(MainWindow& window)
{
    QAction* present = window.panes().present;
    QObject::connect(present, &QAction::toggled, &window, [](bool on) { webPage().call<void>("setFullScreen", on); });
    listen("leftFullScreen", [present](const QString&) {
        if (present->isChecked())
            present->trigger();
    });
}

void showInPage()
{
    applyApplicationLook();
    auto* window = new MainWindow(programEnvironment());
    window->setWindowFlag(Qt::FramelessWindowHint);
    window->setMinimumSize({0, 0}); // the page sets the least size
    window->document().open(exampleScene(firstExample));
    keepFocusInPage();
    window->showAsLeft();

    Autosave& autosave = window->files().startAutosave(dataFolder() + "/unsaved", pageText("tab"));
    listen("leaving", [&autosave](const QString&) { autosave.flush([] {}, std::chrono::seconds(1)); });
    listen("notKept", [window](const QString& cause) {
        window->panes().warn("This browser does not keep your work. Save it before you leave. " + cause);
    });
    followLinks(*window);
    followPresenting(*window);
}

} // namespace
} // namespace attnlab

/// The browser runs the event loop, so the application and its window outlive this.
int main()
{
    static_cast<void>(attnlab::startQt().release());
    attnlab::showInPage();
}
