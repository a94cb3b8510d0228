#include "core/models/model_library.h"
#include "tests/support/hand_calculator.h"
#include "tests/support/scenes.h"

namespace attnlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Environment bundledModels()
{
    static ModelLibrary library({sourcePath("resources/models")});
    return {&library};
}

Trace traceOf(const Scene& scene)
{
    return evaluate(scene, bundledModels());
}

std::string lookedAtBy(const Site& site, const std::string& word)
{
    const auto& words = site.queries.shown();
    const auto row = static_cast<int>(std::find(words.begin(), words.end(), word) - words.begin());
    return row == sizeOf(words) ? "(not written)" : site.keys.shown()[argMax(site.numbers.weightsOf(row))];
}

TEST(TrainedScene, ChoosingAScoreSwitchesModelsAndEachAlignmentCrosses)
{
    Scene scene = example("translator");
    for (const std::string kind : {"dot", "additive", "general"}) {
        chooseScore(scene, kind, bundledModels());
        const Trace trace = traceOf(scene);
        EXPECT_THAT(trace.model, HasSubstr("en-fr-" + kind));
        EXPECT_EQ(trace.text, "J'ai un chat noir.");
        EXPECT_EQ(lookedAtBy(trace.sites.at(0), "chat"), "cat") << kind;
        EXPECT_EQ(lookedAtBy(trace.sites.at(0), "noir"), "black") << kind;
    }
    EXPECT_THAT(refusal([&] { chooseScore(scene, "cosine", bundledModels()); }),
                HasSubstr("No model was trained with the cosine score"));
}

TEST(TrainedScene, AScoreNeverSwitchesToAModelOfAnotherTask)
{
    Scene scene = trainedScene(sourcePath("tests/fixtures/pytorch/cosine-luong.safetensors").string(), "a");
    EXPECT_THAT(refusal([&] { chooseScore(scene, "dot", bundledModels()); }), HasSubstr("dot score on this task"));
}

TEST(TrainedScene, SheetsExplainEveryBlockAndCanBeCheckedByHand)
{
    for (const char* name : {"translator", "translator-bahdanau", "translator-bottleneck", "review"}) {
        const Trace trace = traceOf(example(name));
        for (int step = 0; step < sizeOf(trace.walks[0].steps); ++step) {
            const Sheet sheet = trace.sheet({.step = step, .decimals = 4});
            EXPECT_EQ(sheet.stages.size(), trace.walks[0].steps[step].stages.size()) << name;
            for (const StageNote& note : sheet.stages)
                EXPECT_FALSE(sheet.explain(note.focus).formula.empty()) << name << " " << note.stage.name();
            EXPECT_GT(checkArithmetic(sheet), 0) << name;
            for (const Block& block : sheet.blocks)
                EXPECT_FALSE(block.input) << block.id;
        }
    }
}

TEST(TrainedScene, WhatIfsAreMarkedSavedAndCleared)
{
    Scene scene = example("translator");
    const Trace plain = traceOf(scene);
    const Sheet first = plain.sheet({.step = 1});
    first.block("weights").force(scene, 2, 0, 0.75);
    first.block("probabilities").choose(scene, 1);
    const Trace forced = traceOf(parseScene(sceneText(scene)));
    const std::vector<double> row = forced.sites[0].numbers.weightsOf(0);
    EXPECT_NEAR(row[2], 0.75, 1e-6);
    EXPECT_NEAR(std::accumulate(row.begin(), row.end(), 0.0), 1, 1e-6);
    EXPECT_EQ(forced.sites[0].queries.shown()[0], first.block("probabilities").colLabels[1]);
    EXPECT_THAT(forced.sites[0].forcedRows, ElementsAre(0));
    scene.model->actions(scene).at(0).edit(scene);
    EXPECT_EQ(scene, example("translator"));
}

TEST(TrainedScene, AtTheStepLimitEveryWordStillHasARow)
{
    Scene scene = example("translator");
    setSetting(scene, "max_steps", 3);
    const Trace trace = traceOf(scene);
    EXPECT_EQ(trace.output.value_or(std::vector<std::string>()).size(), 3U);
    EXPECT_EQ(trace.sites[0].numbers.rows(), 3);
    EXPECT_THAT(trace.notice, HasSubstr("limit of 3 steps"));
}

TEST(TrainedScene, AReviewHasASitePerSentenceAndThePapersShading)
{
    const Trace trace = traceOf(trainedScene("reviews-han", "I love it. Perfect fit and so soft"));
    ASSERT_EQ(trace.sites.size(), 3U);
    EXPECT_EQ(trace.sites[0].name, "sentences");
    EXPECT_EQ(trace.sites[2].name, "words/sentence-2");
    EXPECT_EQ(trace.output, std::vector<std::string>{"recommended"});
    EXPECT_NEAR(trace.passage.at(1).shades.at(0),
                std::sqrt(trace.sites[0].numbers.weight(0, 1)) * trace.sites[2].numbers.weight(0, 0), 1e-7);
    EXPECT_EQ(traceOf(example("review")).text, "not recommended");
    EXPECT_THAT(refusal([] { traceOf(trainedScene("reviews-han", " ")); }), HasSubstr("empty"));
}

} // namespace
} // namespace attnlab::test
