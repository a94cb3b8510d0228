#include "ui/window/launch.h"

#include "ui/document/link.h"
#include "ui/document/models.h"
#include "ui/window/bars/look.h"
#include "ui/window/main_window.h"

#include <array>

namespace attnlab {

/// The command line is CLI11's, so Qt gets none of it.
std::unique_ptr<QApplication> startQt()
{
    static std::string name = "attnlab";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    static int count = 1;
    QCoreApplication::setOrganizationName("attnlab");
    return std::make_unique<QApplication>(count, arguments.data());
}

void runWindow(FirstContent content, const OwnFile& file, const std::string& over)
{
    const auto application = startQt();
    applyApplicationLook();
    MainWindow window(programEnvironment());
    if (auto* scene = std::get_if<Scene>(&content)) // if it is refused, no window has been shown
        window.document().open(
            *scene, {.file = file, .trace = traceForOpening(*scene, programEnvironment(), file.path).finish()});
    else if (auto* lesson = std::get_if<Lesson>(&content))
        window.lecture().open(std::move(*lesson), file);
    else
        window.lecture().openView(std::get<Page>(content));
    rememberRecentFile(file.path);
    window.files().startAutosave(dataFolder() + "/unsaved");
    window.showAsLeft();
    if (const QString other = QString::fromStdString(over); !other.isEmpty())
        isLink(other) ? window.files().openLink(other) : window.files().openPath(other);
    QApplication::exec();
}

} // namespace attnlab
