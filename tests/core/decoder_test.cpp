#include "tests/support/scenes.h"

namespace attnlab::test {
namespace {

std::string outputBlocking(const std::set<int>& keys)
{
    Scene scene = example("black-cat");
    scene.attention.mask.padding = keys;
    return outputOf(scene);
}

TEST(ToyDecoder, EveryScoreTranslatesTheBlackCat)
{
    for (const ScoreFunction& function : scoreFunctions()) {
        Scene scene = example("black-cat");
        chooseScore(scene, function.name);
        EXPECT_EQ(outputOf(scene), "le chat noir .") << function.name;
    }
}

TEST(ToyDecoder, AttentionCausesTheWord)
{
    EXPECT_EQ(outputBlocking({1}), "le chat .");
    EXPECT_EQ(outputBlocking({2}), "le noir .");
    EXPECT_EQ(outputBlocking({0, 1, 2, 3}), ".");
}

TEST(ToyDecoder, AnEmptySentenceStillDecodes)
{
    Scene scene = example("black-cat");
    setSentence(scene, "", 1);
    EXPECT_EQ(outputOf(scene), ".");
}

TEST(ToyDecoder, OneThatNeverStopsEndsAtItsLimitAndRunsPastItsMask)
{
    Scene scene = example("black-cat");
    scene.put("Wout", Matrix(2, 4));
    scene.settings["max_steps"] = 3;
    scene.attention.mask.blocked = {{1, 0, 0, 0}};
    const Trace trace = evaluate(scene);
    EXPECT_EQ(outputOf(scene), "le le le");
    EXPECT_THAT(trace.notice, testing::HasSubstr("limit of 3 steps"));
    EXPECT_EQ(trace.sites[0].numbers.weight(0, 0), 0);
    EXPECT_GT(trace.sites[0].numbers.weight(1, 0), 0);
}

TEST(ToyDecoder, AWordWithoutAStateIsNamed)
{
    Scene scene = example("black-cat");
    scene.inputs["states"].labels[2] = "chien";
    EXPECT_THAT(refusal([&] { evaluate(scene); }), testing::HasSubstr("“chat”, but states has no row"));
}

} // namespace
} // namespace attnlab::test
