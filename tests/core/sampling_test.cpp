#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "tests/support/hand_calculator.h"
#include "tests/support/scenes.h"

#include <nlohmann/json.hpp>

namespace attnlab::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Draw drawFrom(const std::vector<double>& logits, const Sampling& sampling, int step = 0)
{
    return drawWord<double>(logits, sampling, step, [](int id) { return std::to_string(id); });
}

/// In the order of the logits.
std::vector<double> sharesOf(const std::vector<double>& logits, const Sampling& sampling)
{
    std::vector<double> shares(logits.size());
    for (const Candidate& candidate : drawFrom(logits, sampling).likeliest)
        shares[candidate.piece.id] = candidate.share;
    return shares;
}

Scene bundledTransformer(const std::string& text)
{
    return trainedScene(sourcePath("resources/models/en-fr-transformer.safetensors").string(), text);
}

TEST(Sampling, AgreesWithThePublishedTables)
{
    // Raschka, LLMs from Scratch, chapter 5
    EXPECT_THAT(sharesOf({4.51, 0.89, -1.90, 6.75, 1.63, -1.62, -1.89, 6.28, 1.79}, {.topK = 3}),
                Pointwise(DoubleNear(1e-4), std::vector{0.0615, 0., 0., 0.5775, 0., 0., 0., 0.3610, 0.}));
    // transformers' tests
    EXPECT_THAT(sharesOf({std::log(0.15), std::log(0.3), std::log(0.3), std::log(0.25)}, {.topP = 0.8}),
                Pointwise(DoubleNear(1e-12), std::vector{0., 0.3 / 0.85, 0.3 / 0.85, 0.25 / 0.85}));
    // AI by Hand
    EXPECT_THAT(sharesOf({2.5, 1, 5.2, 3.1, 2.15}, {.temperature = 2}),
                Pointwise(DoubleNear(0.006), std::vector{0.13, 0.06, 0.51, 0.18, 0.11}));
    EXPECT_EQ(drawFrom({std::log(0.7), std::log(0.1), std::log(0.1), std::log(0.1)}, {.topP = 0.8}).kept, 2);
}

TEST(Sampling, TheTemperatureReshapesAllWordsBeforeAnyIsCut)
{
    // At T = 2, odds of 9 : 4 : 1 become 3 : 2 : 1.
    const Draw draw = drawFrom({std::log(9), std::log(4), 0}, {.temperature = 2, .topK = 2});
    EXPECT_NEAR(draw.likeliest[0].tempered, 3.0 / 6, 1e-12);
    EXPECT_NEAR(draw.likeliest[2].tempered, 1.0 / 6, 1e-12);
    EXPECT_NEAR(draw.likeliest[0].probability, 3.0 / 5, 1e-12);
}

TEST(Sampling, TakesTheWordWhoseStretchHoldsTheNumber)
{
    const std::vector logits{std::log(0.2), std::log(0.5), std::log(0.3)};
    for (const auto& [number, id] : {std::pair(0.0, 1), {0.499, 1}, {0.501, 2}, {0.799, 2}, {0.801, 0}, {1 - 1e-16, 0}})
        EXPECT_EQ(drawFrom(logits, {.draws = {{0, number}}}).drawn.piece.id, id) << number;
    EXPECT_EQ(drawFrom(std::vector<double>(1000), {.draws = {{0, 0.7005}}}).drawn.piece.id, 700);
    std::vector<double> counts(3);
    for (int step = 0; step < 2000; ++step)
        counts[drawFrom(logits, {.seed = 4}, step).drawn.piece.id] += 1.0 / 2000;
    EXPECT_THAT(counts, Pointwise(DoubleNear(0.035), std::vector{0.2, 0.5, 0.3})); // three standard errors
}

TEST(Sampling, EverySceneThatWritesTakesIt)
{
    const auto tiny = [](const char* path) { return trainedScene(sourcePath(path).string(), "the cat"); };
    for (Scene scene :
         {example("black-cat"), example("transformer-counts"), tiny("resources/models/en-fr-additive.safetensors"),
          bundledTransformer("the cat"), tiny("tests/fixtures/pretrained/tiny-gpt2")}) {
        setSetting(scene, "max_steps", 3);
        const Trace greedy = evaluate(scene);
        EXPECT_FALSE(nlohmann::json::parse(traceJson(greedy, {})).contains("choices"));
        setSetting(scene, "sampling.top_k", 1);
        EXPECT_EQ(evaluate(scene).output, greedy.output);

        setSetting(scene, "sampling.top_k", 12);
        setSetting(scene, "sampling.top_p", 0.95);
        setSetting(scene, "sampling.temperature", 6.0);
        const Trace trace = evaluate(parseScene(sceneText(scene)));
        const auto choices = nlohmann::json::parse(traceJson(trace, {}))["choices"];
        ASSERT_EQ(choices.size(), trace.output->size());
        for (const auto& choice : choices) {
            double sum = 0;
            for (const auto& candidate : choice["candidates"]) {
                const double before = std::exchange(sum, sum + candidate["p"].get<double>());
                EXPECT_EQ(candidate["word"] == choice["word"], before <= choice["draw"] && choice["draw"] < sum);
            }
            EXPECT_NEAR(sum, 1, 1e-9);
        }
        const int step =
            indexOf(trace.walks[0].steps, true, [](const Step& each) { return each.stageIndex(StageKind::Draw) >= 0; });
        const Sheet sheet = trace.sheet({.step = step, .decimals = 6});
        EXPECT_EQ(sheet.stages.size(), sheet.plan.size());
        EXPECT_GT(checkArithmetic(sheet), 20);
    }
}

TEST(Sampling, DrawingAgainKeepsTheEarlierWords)
{
    Scene scene = example("transformer-counts");
    drawAgain(scene, 0);
    setSetting(scene, "sampling.temperature", 50.0);
    const std::vector<std::string> first = evaluate(scene).output.value();
    std::set<std::string> thirds;
    for (int i = 0; i < 30; ++i) {
        drawAgain(scene, 2);
        const std::vector<std::string> words = evaluate(parseScene(sceneText(scene))).output.value();
        EXPECT_THAT(std::span(words).first(2), ElementsAre(first[0], first[1]));
        thirds.insert(words[2]);
    }
    EXPECT_EQ(thirds.size(), 4);
    setSetting(scene, "sampling", false);
    EXPECT_EQ(scene, example("transformer-counts"));
}

TEST(BundledTransformer, TranslatesAndItsFirstHeatmapIsAnAlignment)
{
    const Trace trace = evaluate(bundledTransformer("I have a black cat."));
    EXPECT_EQ(trace.text, "J'ai un chat noir.");
    const Site& site = trace.sites[trace.mainSite];
    EXPECT_THAT(site.name, testing::StartsWith("cross/layer-"));
    for (const auto& [french, english] : {std::pair("chat", "cat"), {"noir", "black"}})
        EXPECT_EQ(site.keys.shown()[argMax(site.numbers.weightsOf(indexOf(site.queries.shown(), french)))], english);
    EXPECT_LE(std::filesystem::file_size(sourcePath("resources/models/en-fr-transformer.safetensors")), 4'000'000);
}

TEST(BundledTransformer, TakesWhatIfsAndABeam)
{
    const Scene plain = bundledTransformer("I have a black cat.");
    Scene scene = plain;
    togglePadding(scene, 3);
    Trace trace = evaluate(scene);
    EXPECT_EQ(trace.sites[trace.mainSite].numbers.weight(2, 3), 0);
    EXPECT_GT(trace.sites[0].numbers.weight(2, 3), 0); // the encoder still reads it

    setSetting(scene = plain, "target", "J'ai un chien.");
    EXPECT_EQ(evaluate(scene).text, "J'ai un chien.");

    scene = plain;
    scene.forced.weights[2] = {0, 0, 0, 1, 0, 0, 0};
    EXPECT_EQ(evaluate(scene).output->at(2), "▁noir");

    setSetting(scene = plain, "sublayers_off", "decoder/layer-1/cross-attention decoder/layer-2/cross-attention");
    const std::string deaf = evaluate(scene).text;
    setSetting(scene, "text", "Where is the old station?");
    EXPECT_EQ(evaluate(scene).text, deaf); // nothing of the source gets through

    setSetting(scene = plain, "beam", 4);
    trace = evaluate(scene);
    EXPECT_EQ(collect(winnerOf(trace.beam), &Piece::text), trace.output);
    scene.settings["sampling"] = true;
    EXPECT_THAT(refusal([&] { evaluate(scene); }), HasSubstr("beam of 4"));
}

} // namespace
} // namespace attnlab::test
