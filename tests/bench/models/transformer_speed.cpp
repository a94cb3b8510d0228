#include "core/base/error.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/pretrained/transformer.h"
#include "core/scene/scene_model.h"

#include <chrono>
#include <iostream>

// The core's side of transformer_speed.py: transformer_speed MODEL TEXT STEPS REPEATS. It makes the scene's trace and
// says so, then runs the model REPEATS times more, and prints its figures as JSON.

namespace {

using namespace attnlab;
using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::size_t siteBytes(const Trace& trace)
{
    std::size_t bytes = 0;
    for (const Site& site : trace.sites)
        bytes += site.numbers.scores.values().size_bytes() + site.numbers.weights.values().size_bytes() +
                 site.numbers.context.values().size_bytes() + site.numbers.blocked.values().size_bytes();
    return bytes;
}

void measure(const std::string& name, const std::string& text, int steps, int repeats)
{
    ModelLibrary library({}, huggingFaceCache());
    Scene scene = trainedScene(name, text);
    scene.settings["max_steps"] = steps;
    const Trace trace = evaluate(scene, {&library});
    std::cout << "ready" << std::endl;

    const Clock::time_point sheetStart = Clock::now();
    const Sheet sheet = trace.sheet({.step = sizeOf(trace.walks[0].steps) - 1});
    const double sheetSeconds = secondsSince(sheetStart);

    const auto model = std::get<std::shared_ptr<const Transformer>>(library.load(name));
    double tokensPerSecond = 0;
    for (int i = 0; i < repeats; ++i) {
        const Clock::time_point start = Clock::now();
        const int written = sizeOf(model->run(text, {.maxSteps = steps}).written);
        tokensPerSecond = std::max(tokensPerSecond, written / secondsSince(start));
    }
    std::cout << fmt::format(R"({{"tokens_per_second": {}, "trace_bytes": {}, "sheet_seconds": {}, "keys": {}}})",
                             tokensPerSecond, siteBytes(trace), sheetSeconds, sheet.keyLabels.size())
              << '\n';
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 5)
        refuse("usage: transformer_speed MODEL TEXT STEPS REPEATS");
    measure(argv[1], argv[2], std::stoi(argv[3]), std::stoi(argv[4]));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
