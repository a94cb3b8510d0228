#include "app/commands.h"
#include "app/scene_input.h"
#include "core/formats/trace_output.h"
#include "ui/platform/languages.h"

namespace attnlab {

void addRunCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("run", say("Print each step as tables, or everything as JSON"));
    const auto input = std::make_shared<SceneInput>(*command);
    const auto pattern = std::make_shared<std::string>("*");
    const CLI::Option* json =
        input->flags.always(command->add_flag("--json")->description(say("Print JSON, with full precision")));
    input->flags.always(
        command->add_option("--site", *pattern, say("Only the sites that match this pattern, such as 'head-*'")));
    command->callback([=] {
        input->require();
        if (json->as<bool>())
            useEnglishForData();
        const Trace trace = input->evaluated(input->sceneOf(input->read()));
        const std::vector<int> sites = within(input->name(), [&] { return matchingSites(trace, *pattern); });
        input->flags.requireUsed();
        json->as<bool>() ? writeTraceJson(std::cout, trace, sites) : writeTraceTables(std::cout, trace, sites);
    });
}

} // namespace attnlab
