#include "app/commands.h"
#include "app/scene_input.h"
#include "app/terminal.h"
#include "ui/document/examples.h"
#include "ui/window/launch.h"

namespace attnlab {

void withoutWindow(const std::function<void()>& work)
{
    prepareForDrawing();
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const auto application = startQt();
    work();
}

void addWindowCommand(CLI::App& app)
{
    const auto input = std::make_shared<SceneInput>(app);
    app.callback([&app, input] {
        if (app.get_subcommands().empty() && !input->link().empty()) {
            prepareForWindow();
            runWindow(exampleScene(firstExample), {}, input->link());
        } else if (app.get_subcommands().empty()) {
            SceneInput::Content content{exampleScene(firstExample)};
            std::string asked; // a file with several readings, which the window then shows
            try {
                content = input->read();
            } catch (const OpenQuestion&) {
                if (asked = input->plainFile(); asked.empty())
                    throw;
            }
            prepareForWindow();
            runWindow(std::move(content.value), content.ownFile, asked);
        } else if (input->isGiven()) {
            throw CLI::ValidationError("INPUT", "give it after the command");
        }
    });
}

} // namespace attnlab
