#include "app/commands.h"
#include "app/scene_input.h"
#include "core/models/model_library.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"

#include <iostream>

namespace attnlab {

void addListCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("list", "Print names, one per line");
    const auto what = std::make_shared<std::string>();
    command->add_option("WHAT", *what, "What to list")
        ->required()
        ->transform(oneOf("list", {"examples", "lessons", "models"}));
    command->callback([what] {
        if (*what == "examples")
            for (const std::string& name : exampleNames())
                std::cout << name << '\n';
        if (*what == "lessons")
            for (const std::string& name : lessonNames())
                std::cout << name << '\n';
        if (*what == "models")
            for (const ModelInfo& model : programModels().list())
                std::cout << model.name << '\n';
    });
}

} // namespace attnlab
