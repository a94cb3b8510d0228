#include "core/scene/edits.h"
#include "core/trace/head_ranking.h"
#include "tests/support/scenes.h"

#include <gmock/gmock.h>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

/// A head over "a b a b" with the look-ahead mask, and this last row.
Site headWithLastRow(const Matrix& last, int layer = 0, int head = 0)
{
    Matrix weights{{1, 0, 0, 0}, {0.4, 0.6, 0, 0}, {0.1, 0.8, 0.1, 0}};
    weights.appendRows(last);
    const SiteAxis words{.labels = {"a", "b", "a", "b"}};
    Site site{.queries = words,
              .keys = words,
              .numbers = SiteNumbers(std::make_shared<const Matrix>(weights)),
              .part = "decoder",
              .layer = layer,
              .head = head};
    site.numbers.flags = sharedFlags({{0, 1, 1, 1}, {0, 0, 1, 1}, {0, 0, 0, 1}, {0, 0, 0, 0}});
    return site;
}

TEST(HeadRanking, EachKindIsAMeanOverTheRowsThatHaveAChoice)
{
    const Trace trace{.sites = {headWithLastRow({{0.1, 0.2, 0.7, 0}})}};
    const auto measure = [&](const char* sort) { return rankHeads(trace, HeadSort::parse(sort)).at(0).measure; };
    EXPECT_DOUBLE_EQ(measure("previous-word"), (0.4 + 0.8 + 0.7) / 3);
    EXPECT_DOUBLE_EQ(measure("first token"), (0.4 + 0.1 + 0.1) / 3);
    EXPECT_DOUBLE_EQ(measure("same word"), (0.6 + 0.2 + 0.2) / 3);
    EXPECT_DOUBLE_EQ(measure("induction"), (0.8 + 0.7) / 2);
    EXPECT_DOUBLE_EQ(measure("sharpest"), (0.6 + 0.8 + 0.7) / 3);
    EXPECT_DOUBLE_EQ(measure("b#4 → #2"), 0.2);
}

TEST(HeadRanking, APairMustNameOneCellThatAHeadCanSee)
{
    const Trace trace{.sites = {headWithLastRow({{0.1, 0.2, 0.7, 0}}), headWithLastRow({{0, 0.9, 0.1, 0}}, 0, 1)}};
    const auto ranked = [&](const char* sort) { return rankHeads(trace, HeadSort::parse(sort)); };
    EXPECT_THAT(collect(ranked("#4 -> #2"), &RankedHead::site), testing::ElementsAre(1, 0));
    EXPECT_THAT(leadingHeads(ranked("#4 -> #2")), testing::ElementsAre(1));
    EXPECT_THAT(refusal([&] { ranked("B → #1"); }), HasSubstr("b#2 or b#4"));
    EXPECT_THAT(refusal([&] { ranked("#1 → #2"); }), HasSubstr("the mask blocks it"));
    EXPECT_THAT(refusal([&] { ranked("a#2 → #1"); }), HasSubstr("there is no “a#2”"));
}

TEST(LayerMeans, LeaveOutHeadsThatAreOffAndMultiplyIntoTheRollout)
{
    Trace trace{.sites = {headWithLastRow({{1, 0, 0, 0}}), headWithLastRow({{0, 1, 0, 0}}, 0, 1),
                          headWithLastRow({{0, 0, 1, 0}}, 0, 2), headWithLastRow({{0, 0, 1, 0}}, 1)}};
    trace.sites[2].switchedOff = true;
    EXPECT_TRUE(near(meanOverHeads(trace, "decoder", 0).middleRows(3, 1), Matrix{{0.5, 0.5, 0, 0}}, 1e-15));
    EXPECT_TRUE(meanOverHeads(trace, "cross", 0).empty());
    // Layer 2 gives (0, 0, ½, ½). Layer 1 halves that, and adds ¼·(0.1, 0.8, 0.1, 0) + ¼·(½, ½, 0, 0).
    EXPECT_THAT(rollout(trace, "decoder", 3),
                testing::Pointwise(testing::DoubleNear(1e-15), {0.15, 0.325, 0.275, 0.25}));
}

TEST(Patches, AreTheRowsOfAHandSizedScene)
{
    Scene scene = example("patches");
    setNumber(scene, {"inputs", 1, 2}, 0.2); // the second patch's lower left pixel
    const PatchedPicture picture = evaluate(scene).picture.value();
    EXPECT_EQ(picture.pixels.width, 6);
    EXPECT_EQ(picture.pixels.bytes.at(std::size_t{3} * (1 * 6 + 2)), 51);
    scene.settings["patches"] = 4;
    EXPECT_THAT(refusal([&] { evaluate(scene); }), HasSubstr("a multiple of 4 rows"));
}

} // namespace
} // namespace attnlab::test
