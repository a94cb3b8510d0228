#include "app/commands.h"
#include "core/models/pretrained/model_folder.h"
#include "ui/document/examples.h"
#include "ui/platform/places.h"

namespace attnlab {
namespace {

void describeModels()
{
    for (const ModelInfo& model : programModels().list())
        std::cout << printable(fmt::format("{:<42}{}", model.name + " ",
                                           model.problem.empty() ? model.description() : model.problem))
                  << '\n';
    for (const SuggestedModel& model : suggestedModels())
        if (programModels().missing(model.name) != nullptr)
            std::cout << fmt::format(
                "{:<42}{}\n", model.name,
                say("not on this machine ({megabytes} MB): {command}", model.megabytes, model.downloadCommand()));
}

} // namespace

void addListCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("list", say("Print names, one per line"));
    const auto what = std::make_shared<std::string>();
    command->add_option("WHAT", *what, say("What to list"))
        ->required()
        ->transform(oneOf(say("list"), {"examples", "lessons", "models"}));
    const auto flags = std::make_shared<Flags>(*command);
    const auto details = std::make_shared<Watched<bool>>();
    flags->add("--long", *details, say("Of models, what each is, and how to fetch those that are missing"));
    command->callback([=] {
        const bool describes = *what == "models" && *details;
        flags->requireUsed();
        if (describes)
            return describeModels();
        for (const std::string& name : *what == "examples"  ? exampleNames()
                                       : *what == "lessons" ? lessonNames()
                                                            : collect(programModels().list(), &ModelInfo::name))
            std::cout << name << '\n';
    });
}

} // namespace attnlab
