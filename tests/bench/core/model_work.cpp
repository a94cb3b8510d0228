#include "core/files/text_file.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/recurrent/translator.h"
#include "core/models/trained_transformer.h"
#include "core/scene/scene_model.h"
#include "core/trace/head_ranking.h"
#include "tests/bench/core/work.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace attnlab::bench {
namespace {

/// The source's pieces, the pieces written, and the weights of each step.
nlohmann::json recordOf(const Translation& translation)
{
    nlohmann::json record;
    for (const Piece& piece : translation.source.pieces)
        record["source"].push_back(piece.id);
    for (const DecoderStep& step : translation.steps) {
        record["target"].push_back(step.choice.chosen.piece.id);
        record["weights"].push_back(step.attended.weights.row(0));
    }
    return record;
}

double siteBytes(const Trace& trace)
{
    std::size_t bytes = 0;
    for (const Site& site : trace.sites)
        bytes += sizeof(float) * site.numbers.rows() * site.numbers.cols();
    return static_cast<double>(bytes);
}

} // namespace

Outcome translationWork(const Arguments& arguments)
{
    const auto model = ModelLibrary().translator(arguments.at(0));
    std::vector<std::string> sentences;
    std::istringstream lines(readText(arguments.at(1)));
    for (std::string line; std::getline(lines, line);)
        sentences.push_back(line);

    const double seconds = medianSeconds(
        [&] {
            for (const std::string& sentence : sentences)
                model->translate(sentence).finish();
        },
        3);
    nlohmann::json records;
    for (const std::string& sentence : sentences)
        records.push_back(recordOf(model->translate(sentence).finish()));
    return {{{"seconds", seconds / sizeOf(sentences)}}, {.blobs = {{"translations", records.dump()}}}};
}

Outcome streamsWork(const Arguments& arguments)
{
    const auto model =
        std::get<std::shared_ptr<const TrainedTransformer>>(ModelLibrary({}, huggingFaceCache()).load(arguments.at(0)));
    const TransformerOptions options{.maxSteps = std::stoi(arguments.at(2)), .keepsStreams = arguments.at(3) == "1"};
    return {{{"seconds", medianSeconds([&] { model->run(arguments.at(1), options).finish(); }, 3)}}};
}

Outcome pictureWork(const Arguments& arguments)
{
    ModelLibrary library({}, huggingFaceCache());
    const std::string bytes = readBytes(arguments.at(1));
    const Pixels photo{std::stoi(arguments.at(2)), std::stoi(arguments.at(3)), {bytes.begin(), bytes.end()}};
    const auto traced = [&] { return evaluate(pictureScene(arguments.at(0), photo, {&library}), {&library}); };
    const Clock::time_point start = Clock::now();
    const Trace trace = traced();
    Outcome outcome{{{"first_seconds", secondsSince(start)}, {"trace_bytes", siteBytes(trace)}}};
    outcome.figures["first_peak_bytes"] = memoryBytes("VmHWM");
    outcome.figures["seconds"] = medianSeconds(traced, 3);
    for (const Site& site : trace.sites)
        outcome.results.matrices[site.name] = FloatMatrix(site.numbers.weights().span());
    return outcome;
}

Outcome rankingWork(const Arguments& arguments)
{
    ModelLibrary library({}, huggingFaceCache());
    const Trace trace = evaluate(trainedScene(arguments.at(0), arguments.at(1)), {&library});
    double slowest = 0;
    for (const std::string& sort : std::span(arguments).subspan(2))
        slowest = std::max(slowest, medianSeconds([&] { rankHeads(trace, HeadSort::parse(sort)); }, 3));
    return {{{"seconds", slowest}}};
}

Outcome transformerWork(const Arguments& arguments)
{
    ModelLibrary library({}, huggingFaceCache());
    Scene scene = trainedScene(arguments.at(0), arguments.at(1));
    scene.settings["max_steps"] = std::stoi(arguments.at(2));
    const Clock::time_point start = Clock::now();
    const Trace trace = evaluate(scene, {&library});

    Outcome outcome{{{"first_seconds", secondsSince(start)}, {"trace_bytes", siteBytes(trace)}}};
    outcome.figures["sheet_seconds"] = secondsOf([&] { trace.sheet({.step = sizeOf(trace.walks[0].steps) - 1}); });
    outcome.figures["first_peak_bytes"] = memoryBytes("VmHWM");
    if (const int repeats = std::stoi(arguments.at(3)); repeats > 0)
        outcome.figures["seconds"] = medianSeconds([&] { evaluate(scene, {&library}); }, repeats);
    outcome.results = {.matrices = {{"last_head", FloatMatrix(trace.sites.back().numbers.weights().span())}},
                       .blobs = {{"output", nlohmann::json(trace.output.value_or(std::vector<std::string>())).dump()}}};
    return outcome;
}

} // namespace attnlab::bench
