#include "core/homework/blanks.h"
#include "core/homework/verdict.h"
#include "core/scene/variants.h"
#include "tests/support/checks.h"
#include "tests/support/scenes.h"

namespace attnlab::test {
namespace {

using testing::HasSubstr;

/// q = (2, 0, 0, 0) against the keys (1, 0, 0, 0) and 0: the scaled scores are 1 and 0.
Scene twoKeys()
{
    return parseScene(R"({"attnlab": 1, "model": "vectors", "score": "scaled-dot", "queries": [[2, 0, 0, 0]],
                          "keys": [[1, 0, 0, 0], [0, 0, 0, 0]], "values": [[1, 0, 5], [0, 1, 5]]})");
}

Verdict verdictOf(const Matrix& theirs, const Scene& scene)
{
    return verdictOn(theirs, scene, evaluate(scene), 0, 0);
}

TEST(Verdict, IsEqualANamedMistakeOrTheFirstWrongCell)
{
    // The logistic function at 1, 2 and 1/2.
    EXPECT_TRUE(verdictOf({{0.7311, 0.2689}}, twoKeys()).equal);
    EXPECT_TRUE(verdictOf({{0.73, 0.27, 5}}, twoKeys()).equal);
    EXPECT_EQ(verdictOf({{0.8808, 0.1192}}, twoKeys()).mistake, Mistake::NoScale);
    EXPECT_EQ(verdictOf({{0.6225, 0.3775, 5}}, twoKeys()).mistake, Mistake::ScaleByD);
    EXPECT_EQ(verdictOf({{1, 1}}, twoKeys()).mistake, Mistake::SoftmaxAxis);
    const Verdict slip = verdictOf({{0.7311, 0.4}}, twoKeys());
    EXPECT_THAT(slip.sentence, HasSubstr("row 1, column 2: you have 0.400, and it is 0.269"));
    EXPECT_THAT(slip.arithmetic.worked, HasSubstr("0.27"));
    EXPECT_THAT(refusal([] { verdictOf(Matrix(5, 7), twoKeys()); }), HasSubstr("5 × 7"));
}

TEST(Verdict, FindsEachMistakeInAScene)
{
    Scene scene = example("raschka-two-heads-wo");
    scene.attention.mask.causal = true;
    for (double& value : scene.find("inputs")->values())
        value *= 6; // its own scores are too close to tell mistakes apart
    const Trace trace = evaluate(scene);
    const AttentionProblem problem = problemOf(scene, trace, 0).value();
    EXPECT_TRUE(near(solved(problem).value().result, trace.result.value(), 1e-12));
    for (const Mistake mistake : {Mistake::ScaleByModelWidth, Mistake::NoMask, Mistake::MaskTransposed,
                                  Mistake::MaskToZero, Mistake::HeadsNotTransposed})
        EXPECT_EQ(verdictOn(solved(problem, mistake).value().result, scene, trace, 0, 0).mistake, mistake);
}

double rounded(double value)
{
    return std::round(value * 100) / 100;
}

TEST(Blanks, LetAStudentWhoRoundsEveryLinePassAndOneWhoForgetsTheRootFail)
{
    for (const Scene& scene : seededExercises("scaled-dot", 3, 60)) {
        const Matrix& values = scene.numbers("values");
        std::map<std::string, double> theirs;
        std::array<double, 3> powers{};
        for (int j = 0; j < 3; ++j) {
            double dot = 0;
            for (int i = 0; i < 4; ++i)
                dot += scene.numbers("queries")(0, i) * scene.numbers("keys")(j, i);
            powers.at(j) = std::exp(theirs[fmt::format("scores[1,{}]", j + 1)] = rounded(dot / 2));
        }
        for (int j = 0; j < 3; ++j) {
            const double weight = theirs[fmt::format("weights[1,{}]", j + 1)] =
                rounded(powers.at(j) / (powers[0] + powers[1] + powers[2]));
            for (int c = 0; c < 2; ++c)
                theirs[fmt::format("context[1,{}]", c + 1)] += theirs[fmt::format("weighted[{},{}]", j + 1, c + 1)] =
                    rounded(weight * values(j, c));
        }
        const Trace trace = evaluate(scene);
        const Worksheet worksheet = makeWorksheet(trace, 0, {});
        const std::vector<Blank> blanks = blanksOf(worksheet, scene, trace);
        ASSERT_EQ(blanks.size(), theirs.size());
        std::set<Mistake> caught;
        for (const Blank& blank : blanks) {
            EXPECT_NEAR(theirs.at(blank.name), blank.answer, blank.within) << blank.name;
            EXPECT_LE(blank.within, 0.1);
            for (const auto& [mistake, value] : blank.wrong)
                caught.insert(mistake);
        }
        EXPECT_EQ(caught, (std::set{Mistake::NoScale, Mistake::ScaleByD, Mistake::SoftmaxAxis}));
    }
}

/// Milakov and Gimelshein (2018), algorithm 3, with the output carried along.
TEST(Blanks, OfTilesLetAStudentWhoRoundsEveryLinePass)
{
    for (const Scene& scene : variedExercises(readScene(sourcePath("resources/examples/tiles.json")), 5, 6)) {
        std::map<std::string, double> theirs;
        double maximum = -HUGE_VAL;
        double sum = 0;
        std::array<double, 2> output{};
        const auto score = [&](int j) {
            const Matrix& q = scene.numbers("queries");
            return q(0, 0) * scene.numbers("keys")(j, 0) + q(0, 1) * scene.numbers("keys")(j, 1);
        };
        for (int t = 0; t < 3; ++t) {
            const double old = std::exchange(maximum, std::max({maximum, score(2 * t), score(2 * t + 1)}));
            theirs[fmt::format("tiles/maximum[1,{}]", t + 1)] = maximum;
            const double factor = theirs[fmt::format("tiles/factor[1,{}]", t + 1)] = rounded(std::exp(old - maximum));
            sum *= factor;
            output = {output[0] * factor, output[1] * factor};
            for (const int j : {2 * t, 2 * t + 1}) {
                theirs[fmt::format("scores[1,{}]", j + 1)] = score(j);
                const double power = rounded(std::exp(score(j) - maximum));
                sum += theirs[fmt::format("tiles/powers[1,{}]", j + 1)] = power;
                for (int c = 0; c < 2; ++c)
                    output.at(c) += power * scene.numbers("values")(j, c);
            }
            theirs[fmt::format("tiles/sum[1,{}]", t + 1)] = sum = rounded(sum);
            for (int c = 0; c < 2; ++c) {
                theirs[fmt::format("tiles/output[{},{}]", t + 1, c + 1)] = output.at(c) = rounded(output.at(c));
                theirs[fmt::format("tiles/context[1,{}]", c + 1)] = rounded(output.at(c) / sum);
            }
        }
        const Trace trace = evaluate(scene);
        const Worksheet worksheet = makeWorksheet(trace, 0, {});
        const std::vector<Blank> blanks = blanksOf(worksheet, scene, trace);
        ASSERT_EQ(blanks.size(), theirs.size());
        for (const Blank& blank : blanks)
            EXPECT_NEAR(theirs.at(blank.name), blank.answer, blank.within) << blank.name;
    }
}

TEST(Blanks, OfLinearAttentionNameNoMistakeOfSoftmax)
{
    const Scene scene = readScene(sourcePath("resources/examples/linear.json"));
    const Trace trace = evaluate(scene);
    const Worksheet worksheet = makeWorksheet(trace, 0, {});
    EXPECT_THAT(blanksOf(worksheet, scene, trace),
                testing::AllOf(testing::Not(testing::IsEmpty()),
                               testing::Each(testing::Field(&Blank::wrong, testing::IsEmpty()))));
}

TEST(Exercises, OfTilesAlwaysRescale)
{
    for (const Scene& scene : variedExercises(readScene(sourcePath("resources/examples/tiles.json")), 1, 6)) {
        const Matrix scores = evaluate(scene).sites[0].numbers.derived(0, 1).scores;
        EXPECT_GE(argMax(scores.values()), 2); // past the first tile
    }
}

TEST(Worksheet, StatesWhereRotaryPositionsStart)
{
    const Trace trace = evaluate(readScene(sourcePath("resources/examples/rotary.json")));
    const Worksheet worksheet = makeWorksheet(trace, {.from = {0, "rotate"}, .to = Bookmark{0, "rotate"}});
    EXPECT_THAT(worksheet.tasks.at(0).conventions, testing::HasSubstr("the first row’s is 0."));
}

TEST(Worksheet, OfTilesGivesTheSinkAndTheMask)
{
    Scene scene = readScene(sourcePath("resources/examples/sinks.json"));
    setVariant(scene, VariantKind::Tiles, true);
    const Worksheet worksheet = makeWorksheet(evaluate(scene), 3, {"maximum"});
    EXPECT_THAT(collect(worksheet.given, &WorksheetTable::block), testing::IsSupersetOf({"sink", "mask"}));
    EXPECT_THAT(collect(worksheet.tasks, &WorksheetTask::blank), testing::ElementsAre(false, true));
}

TEST(Worksheet, OfTilesIsRefusedWithNoVisibleKey)
{
    Scene scene = readScene(sourcePath("resources/examples/tiles.json"));
    scene.attention.mask.padding = {0, 1, 2, 3, 4, 5};
    EXPECT_THAT(refusalOf([&] { makeWorksheet(evaluate(scene), 0, {}); }), testing::HasSubstr("no visible key"));
}

TEST(Worksheet, OfLinearAttentionGoesOnToTheContextAndGivesNoAnswerAway)
{
    const Worksheet worksheet = makeWorksheet(evaluate(readScene(sourcePath("resources/examples/linear.json"))), 0, {});
    EXPECT_THAT(collect(worksheet.tasks, &WorksheetTask::stage),
                testing::ElementsAre("features", "write", "read", "divide"));
    EXPECT_EQ(worksheet.tasks.back().tables.back().part, "context");
    EXPECT_FALSE(isAmong("own/k/column", worksheet.given, &WorksheetTable::block)); // it is φ(k), the first blank
}

TEST(Students, GetNumbersThatDependOnlyOnTheirIdAndTheSeed)
{
    const std::vector<std::string> ids = parseStudents("ann \r\n\r\n,,\r\nbo\r\ncy");
    ASSERT_EQ(ids, (std::vector<std::string>{"ann", "bo", "cy"}));
    const std::vector<Scene> all = seededExercises("dot", 1, 3, ids);
    EXPECT_EQ(seededExercises("dot", 1, 1, {"cy"})[0], all[2]);
    EXPECT_NE(seededExercises("dot", 2, 1, {"cy"})[0], all[2]);
    EXPECT_NE(all[0], all[1]);
    EXPECT_THAT(refusal([] { parseStudents("ann\nbo\nann"); }), HasSubstr("line 3"));
}

} // namespace
} // namespace attnlab::test
