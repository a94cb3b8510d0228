#include "core/attention/batch.h"
#include "core/base/limits.h"
#include "core/kernels/algebra.h"
#include "tests/support/checks.h"

namespace attnlab::test {
namespace {

using testing::HasSubstr;
using Kind = Normalizer::Kind;

Attended<double> attendOnce(const AttentionOptions& options, const Matrix& queries, const Matrix& keys)
{
    return Attention<double>(options, queries.cols(), keys, keys).attend(queries);
}

/// With the query (1), one-dimensional keys are their own scores.
Matrix weightsForScores(const Matrix& scores, const AttentionOptions& options)
{
    return attendOnce(options, {{1}}, scores.transposed()).weights;
}

template <class T>
Tensor<T> randomTensor(const std::vector<int>& shape, Random& random)
{
    const auto numbers =
        randomMatrix<T>(std::accumulate(shape.begin(), shape.end(), 1, std::multiplies<>()), 1, random);
    return {shape, {numbers.values().begin(), numbers.values().end()}};
}

template <class T>
Matrix tensorItem(const Tensor<T>& tensor, int item, int rows)
{
    const int cols = tensor.shape.back();
    return Matrix(MatrixSpan<const T>{tensor.values.data() + item * rows * cols, rows, cols, cols});
}

TEST(Scores, ScaledDotDividesByTheRootOfTheWidthOrTakesItsScale)
{
    const Matrix query{{1, 1, 1, 1}};
    const Matrix keys{{1, 2, 3, 4}};
    EXPECT_TRUE(near(attendOnce({{"scaled-dot"}}, query, keys).scores, Matrix{{5}}, 1e-15));
    EXPECT_TRUE(near(attendOnce({{"scaled-dot", {{"scale", {{3}}}}}}, query, keys).scores, Matrix{{30}}, 1e-15));
}

TEST(Scores, CosineIgnoresLengthAndGivesZeroForAZeroVector)
{
    const Matrix keys{{3, 4}, {3e200, 4e200}, {0, 0}};
    EXPECT_TRUE(near(attendOnce({{"cosine"}}, {{2, 0}, {0, 0}}, keys).scores, Matrix{{0.6, 0.6, 0}, {0, 0, 0}}, 1e-15));
}

TEST(Scores, NormalizedAdditiveUsesTheDirectionOfV)
{
    Score score{"additive", {{"Wq", {{1, 0}}}, {"Wk", {{0, 1}}}, {"v", {{3, 4}}}, {"g", {{2}}}, {"b", {{0.1, 0.2}}}}};
    const double expected = 2 * (0.6 * std::tanh(0.6) + 0.8 * std::tanh(-0.8));
    EXPECT_TRUE(near(attendOnce({score}, {{0.5}}, {{-1}}).scores, Matrix{{expected}}, 1e-14));
    score.parameters["v"] = {{0, 0}};
    EXPECT_TRUE(near(attendOnce({score}, {{0.5}}, {{-1}}).scores, Matrix{{0}}, 0));
}

TEST(Softmax, IsTheSameByItsFormulaAndByTheKernel)
{
    constexpr double blocked = -std::numeric_limits<double>::infinity();
    for (const int keys : {4, limits::handSizedKeys + 1}) { // the longer rows go to the kernel
        Matrix rows(2, keys, blocked);
        std::ranges::copy(std::array{1000.0, 1000 + 2 * std::log(3.0), 1000 + 2 * std::log(4.0)}, rows.row(0).begin());
        normalize<double>({.temperature = 2}, rows.span(), {});
        Matrix expected(2, keys);
        std::ranges::copy(std::array{0.125, 0.375, 0.5}, expected.row(0).begin());
        EXPECT_TRUE(near(rows, expected, 1e-12)) << keys;
    }
}

TEST(Scores, UnequalWidthsNameBothAndTheRemedy)
{
    EXPECT_EQ(refusal([] { attendOnce({}, {{1, 2, 3}}, {{1, 2}}); }), "dot needs equal sizes, 3 and 2: use general");
    EXPECT_THAT(refusal([] {
                    attendOnce({{"general", {{"W", identity(2)}}}}, {{1, 2, 3}}, {{1, 2}});
                }),
                HasSubstr("W has 2 rows, but needs 3"));
}

TEST(Scores, OverflowIsRefused)
{
    EXPECT_THAT(refusal([] { attendOnce({}, {{1e200}}, {{1e200}}); }), HasSubstr("too large"));
}

TEST(Normalizers, TemperatureRunsFromADictionaryToAnAverage)
{
    const Matrix scores{{0, std::log(4.0), -1}};
    EXPECT_TRUE(near(weightsForScores({{0, std::log(4.0)}}, {.normalizer = {Kind::Softmax, 2}}),
                     Matrix{{1.0 / 3, 2.0 / 3}}, 1e-15));
    for (const Kind kind : {Kind::Softmax, Kind::Sparsemax}) {
        EXPECT_TRUE(near(weightsForScores(scores, {.normalizer = {kind, 1e-320}}), Matrix{{0, 1, 0}}, 0));
        EXPECT_TRUE(near(weightsForScores(scores, {.normalizer = {kind, 1e12}}), Matrix(1, 3, 1.0 / 3), 1e-9));
    }
}

TEST(Normalizers, HardTakesTheFirstLargestVisibleScore)
{
    EXPECT_TRUE(near(weightsForScores({{9, 2, 2}}, {.normalizer = {Kind::Hard}, .mask = {.padding = {0}}}),
                     Matrix{{0, 1, 0}}, 0));
}

TEST(Normalizers, MonotonicContinuesFromThePreviousRow)
{
    // Every p is 1/2. Row 1: r = 1, 1/2, 1/4. Row 2: r = 1/2, 1/4 + 1/4, 1/4 + 1/8.
    EXPECT_TRUE(near(attendOnce({.normalizer = {Kind::Monotonic}}, Matrix(2, 1), Matrix(3, 1)).weights,
                     Matrix{{0.5, 0.25, 0.125}, {0.25, 0.25, 0.1875}}, 1e-15));
}

TEST(Masks, BlockedKeysGetExactlyZeroHoweverLargeTheirScore)
{
    for (const Kind kind : {Kind::Softmax, Kind::Sparsemax, Kind::Hard})
        EXPECT_TRUE(near(weightsForScores({{1e12, -1e12}}, {.normalizer = {kind}, .mask = {.padding = {0}}}),
                         Matrix{{0, 1}}, 0));
}

TEST(Masks, CombineByOrAndARowWithNoVisibleKeyIsZero)
{
    const Mask mask{true, {0}, {{0, 0, 0}, {0, 0, 0}, {0, 1, 0}}};
    for (const Kind kind : {Kind::Softmax, Kind::Sparsemax, Kind::Hard}) {
        const auto result = attendOnce({.normalizer = {kind}, .mask = mask}, Matrix(3, 1, 1), {{1}, {2}, {3}});
        EXPECT_TRUE(near(result.weights, Matrix{{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0));
        EXPECT_TRUE(near(result.context, Matrix{{0}, {2}, {3}}, 0));
    }
}

TEST(Windows, LocalMSlidesAndStopsAtTheLastKey)
{
    const double third = 1.0 / 3;
    EXPECT_TRUE(near(attendOnce({.window = {Window::Kind::Moving, 1}}, Matrix(4, 1), Matrix(3, 1)).weights,
                     Matrix{{0.5, 0.5, 0}, {third, third, third}, {0, 0.5, 0.5}, {0, 0.5, 0.5}}, 1e-15));
}

TEST(Windows, LocalPMultipliesByAGaussianWithoutRenormalizing)
{
    // p = 4·sigmoid(0) = 2 and σ = 1/2, so the neighbours keep exp(−2) of their third.
    const double side = std::exp(-2.0) / 3;
    EXPECT_TRUE(
        near(attendOnce({.window = {Window::Kind::Predicted, 1, {{1}}, {{1}}}}, Matrix(1, 1), Matrix(4, 1)).weights,
             Matrix{{0, side, 1.0 / 3, side}}, 1e-15));
}

TEST(Attention, ThreadsGiveWhatSingleRowsGive)
{
    Random random(1);
    const Matrix queries = randomMatrix(300, 16, random);
    const Matrix keys = randomMatrix(200, 16, random);
    const Attention<double> attention({.mask = {.causal = true}}, 16, keys, keys);
    Attended<double> single;
    for (int row = 0; row < queries.rows(); ++row)
        single.append(attention.attend(queries.middleRows(row, 1), row));
    EXPECT_TRUE(near(attention.attend(queries).context, single.context, 1e-12));
}

TEST(Attention, MonotonicRowsContinueAcrossTasksAndAfterTheGaussian)
{
    Random random(5);
    const Matrix queries = randomMatrix(150, 1, random);
    const Matrix keys = randomMatrix(5, 1, random);
    for (const Window& window : {Window{}, Window{Window::Kind::Predicted, 4, {{1}}, {{1}}}}) {
        const Attention<double> attention({.normalizer = {Kind::Monotonic}, .window = window}, 1, keys, keys);
        const Matrix together = attention.attend(queries).weights;
        for (int row = 1; row < queries.rows(); ++row) {
            const Matrix alone = attention.attend(queries.middleRows(row, 1), row, together.row(row - 1)).weights;
            EXPECT_TRUE(near(together.middleRows(row, 1), alone, 1e-12 * largestMagnitude(alone.values()))) << row;
        }
    }
}

TEST(Batch, GivesTheTextbookShapesAndAHandComputedContext)
{
    Random random(2);
    const auto result = attendBatch(randomTensor<float>({2, 10}, random), randomTensor<float>({2, 5, 10}, random));
    EXPECT_EQ(result.contexts.shape, (std::vector{2, 1, 10}));
    EXPECT_EQ(result.weights.shape, (std::vector{2, 1, 5}));

    // Scores 0 and ln 3 give the weights 1/4 and 3/4.
    const auto small =
        attendBatch<double>({{1, 1}, {std::log(3.0)}}, {{1, 2, 1}, {0, 1}}, Tensor<double>{{1, 2, 1}, {8, 4}});
    EXPECT_NEAR(small.contexts.values.at(0), 5, 1e-14);
}

TEST(Batch, EqualsSingleAttentionForEveryScoreNormalizerAndItemMask)
{
    Random random(3);
    const int batch = 40;
    const auto queries = randomTensor<float>({batch, 16}, random);
    const auto keys = randomTensor<float>({batch, 40, 16}, random);
    std::vector<Mask> masks(batch);
    for (int item = 0; item < batch; ++item)
        masks[item].padding = {item};
    for (const ScoreFunction& function : scoreFunctions())
        for (const Kind kind : {Kind::Softmax, Kind::Sparsemax, Kind::Hard, Kind::Monotonic}) {
            AttentionOptions options{defaultScore(function.name, 16, 16), {kind}, {.padding = {7}}};
            const auto result = attendBatch(queries, keys, options, masks);
            for (const int item : {0, 21, batch - 1}) {
                options.mask.padding = {7, item};
                const auto single = attendOnce(options, tensorItem(queries, item, 1), tensorItem(keys, item, 40));
                EXPECT_TRUE(near(tensorItem(result.weights, item, 1), single.weights, 1e-4)) << function.name;
                EXPECT_TRUE(near(tensorItem(result.contexts, item, 1), single.context, 1e-4)) << function.name;
            }
        }
}

// Long items are cut into tasks, and short ones share a task.
TEST(Batch, EqualsSingleAttentionHoweverItIsDivided)
{
    Random random(6);
    for (const auto& [batch, length] : {std::pair{2, 270}, {9, 70}, {50, 5}})
        for (const char* kind : {"scaled-dot", "additive"}) {
            const auto tokens = randomTensor<float>({batch, length, 8}, random);
            const AttentionOptions options{defaultScore(kind, 8, 8), {}, {.causal = true}};
            const auto result = attendBatch(tokens, tokens, options);
            for (const int item : {0, batch - 1}) {
                const Matrix rows = tensorItem(tokens, item, length);
                const auto single = attendOnce(options, rows, rows);
                EXPECT_TRUE(near(tensorItem(result.weights, item, length), single.weights, 1e-5)) << kind << length;
                EXPECT_TRUE(near(tensorItem(result.contexts, item, length), single.context, 1e-5)) << kind << length;
            }
        }
}

TEST(Batch, RefusesAnOverflowOnAnyThread)
{
    Tensor<float> tokens{{4, 100, 8}, std::vector<float>(3200, 1)};
    tokens.values.back() = 1e30F;
    EXPECT_THAT(refusal([&] { attendBatch(tokens, tokens); }), HasSubstr("too large"));
}

TEST(Batch, RefusesShapesThatDoNotFit)
{
    Random random(4);
    const auto keys = randomTensor<double>({2, 5, 4}, random);
    EXPECT_THAT(refusal([&] { attendBatch(randomTensor<double>({3, 4}, random), keys); }), HasSubstr("a batch of 2"));
    EXPECT_THAT(refusal([&] { attendBatch(randomTensor<double>({2, 3}, random), keys); }), HasSubstr("3 and 4"));
    EXPECT_THAT(refusal([&] { attendBatch({{2, 4}, {1.0}}, keys); }), HasSubstr("hold 1 numbers"));
}

} // namespace
} // namespace attnlab::test
