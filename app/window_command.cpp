#include "app/commands.h"
#include "app/scene_input.h"
#include "ui/window/launch.h"

namespace attnlab {

void addWindowCommand(CLI::App& app)
{
    const auto input = std::make_shared<SceneInput>(app);
    app.callback([&app, input] {
        if (app.get_subcommands().empty()) {
            SceneInput::Content content = input->read();
            runWindow(std::move(content.value), content.ownFile);
        } else if (input->isGiven()) {
            throw CLI::ValidationError("INPUT", "give it after the command");
        }
    });
}

} // namespace attnlab
