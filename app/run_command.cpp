#include "app/commands.h"
#include "app/scene_input.h"
#include "core/formats/trace_output.h"

#include <iostream>

namespace attnlab {
namespace {

struct RunRequest {
    SceneInput input;
    bool json = false;
    std::string sites = "*";

    explicit RunRequest(CLI::App& command) : input(command) {}
};

} // namespace

void addRunCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("run", "Print each step as tables, or everything as JSON");
    const auto request = std::make_shared<RunRequest>(*command);
    command->add_flag("--json", request->json, "Print JSON, with full precision");
    command->add_option("--site", request->sites, "Only the sites that match this pattern, such as 'head-*'");
    command->callback([request] {
        const Trace trace = request->input.evaluated();
        const std::vector<int> sites =
            within(request->input.name(), [&] { return matchingSites(trace, request->sites); });
        if (request->json)
            writeTraceJson(std::cout, trace, sites);
        else
            writeTraceTables(std::cout, trace, sites);
    });
}

} // namespace attnlab
