#include "app/commands.h"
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
        for (const std::string& name : *what == "examples"  ? exampleNames()
                                       : *what == "lessons" ? lessonNames()
                                                            : collect(programModels().list(), &ModelInfo::name))
            std::cout << name << '\n';
    });
}

} // namespace attnlab
