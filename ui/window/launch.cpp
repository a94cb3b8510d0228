#include "ui/window/launch.h"

#include "ui/document/models.h"
#include "ui/window/look.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QStandardPaths>

#include <array>

namespace attnlab {
namespace {

/// The command line is CLI11's, so Qt gets none of it.
std::unique_ptr<QApplication> startQt()
{
    static std::string name = "attnlab";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    static int count = 1;
    QCoreApplication::setOrganizationName("attnlab");
    return std::make_unique<QApplication>(count, arguments.data());
}

} // namespace

void runWindow(FirstContent content, const std::string& path)
{
#ifdef Q_OS_LINUX
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        refuse("there is no display for the window; `attnlab run` and `attnlab export` need none");
#endif
    const auto application = startQt();
    applyApplicationLook();
    MainWindow window(programEnvironment());
    const QString file = QString::fromStdString(path);
    if (auto* scene = std::get_if<Scene>(&content)) // if it is refused, no window has been shown
        window.document().open(*scene,
                               {.file = file, .trace = traceForOpening(*scene, programEnvironment(), file).finish()});
    else if (auto* lesson = std::get_if<Lesson>(&content))
        window.lecture().open(std::move(*lesson), file);
    else
        window.lecture().openView(std::get<Page>(content));
    rememberRecentFile(file);
    window.files().startAutosave(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                                 "/attnlab/unsaved");
    window.showAsLeft();
    QApplication::exec();
}

void withoutDisplay(const std::function<void()>& work)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const auto application = startQt();
    work();
}

} // namespace attnlab
