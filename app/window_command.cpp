#include "app/commands.h"
#include "app/scene_input.h"
#include "ui/window/launch.h"

namespace attnlab {

void addWindowCommand(CLI::App& app)
{
    const auto input = std::make_shared<SceneInput>(app);
    app.callback([&app, input] {
        if (!app.get_subcommands().empty()) {
            if (input->isGiven())
                throw CLI::ValidationError("INPUT", "give it after the command");
        } else if (std::optional<Lesson> lesson = input->lesson()) {
            runWindow(std::move(*lesson), input->ownFile());
        } else if (std::optional<Page> view = input->pictureView()) {
            runWindow(std::move(*view), {});
        } else {
            runWindow(input->load(), input->ownFile());
        }
    });
}

} // namespace attnlab
