#include "core/kernels/kernels.h"
#include "tests/support/checks.h"

#include <limits>

namespace attnlab::test {

// Small whole numbers are exact in bfloat16 too. The sizes fall on, and to either side of, the edges of the tiles.
TEST(Kernels, ProductsOfAnySizeStayInsideTheirSpans)
{
    Random random(2);
    const auto wholeNumbers = [&](int rows, int cols) {
        FloatMatrix matrix(rows, cols);
        for (float& value : matrix.values())
            value = static_cast<float>(random.below(15) - 7);
        return matrix;
    };
    for (const auto& [rows, depth, cols] : {std::tuple{1, 1, 1},
                                            {6, 32, 64},
                                            {7, 259, 65},
                                            {5, 17, 131},
                                            {13, 2, 15},
                                            {1, 19, 70},
                                            {20, 16, 16},
                                            {8, 300, 530}}) {
        const FloatMatrix left = wholeNumbers(rows, depth);
        const FloatMatrix right = wholeNumbers(depth, cols);
        const FloatMatrix before = wholeNumbers(rows + 2, cols + 2);
        FloatMatrix expected = before;
        for (int i = 0; i < rows; ++i)
            for (int j = 0; j < cols; ++j)
                for (int k = 0; k < depth; ++k)
                    expected(i + 1, j + 1) += 2 * left(i, k) * right(k, j);

        for (const auto& variant : supportedKernels<float>())
            for (const auto multiplyAdd : {variant.multiplyAdd, variant.multiplyAddRough})
                for (const Transpose side : {Transpose::None, Transpose::Left, Transpose::Right}) {
                    FloatMatrix out = before;
                    multiplyAdd(side == Transpose::Left ? left.transposed() : left,
                                side == Transpose::Right ? right.transposed() : right,
                                out.span().middleRows(1, rows).middleCols(1, cols), side, 2);
                    EXPECT_TRUE(near(out, expected, 0)) << variant.instructionSet << ", depth " << depth;
                }
    }
}

TEST(Kernels, EveryVariantTakesAdamsStep)
{
    for (const auto& variant : supportedKernels<float>()) {
        FloatMatrix mean(1, 21, 1);
        FloatMatrix square(1, 21, 2);
        FloatMatrix updated(1, 21);
        variant.adam({.gradientFactor = 0.5, .meanDecay = 0.75, .squareDecay = 0.5, .stepSize = 6, .weightFactor = 0.9},
                     FloatMatrix(1, 21, 10), FloatMatrix(1, 21, 8), mean.span(), square.span(), updated.span());
        // g = 4, mean = 0.75 + 1, square = 1 + 8
        EXPECT_TRUE(near(updated, Matrix(1, 21, 9 - 6 * 1.75 / 3), 1e-5)) << variant.instructionSet;
    }
}

TEST(Kernels, RoundTheSameWayAtEveryAddress)
{
    constexpr int size = 75;
    for (const auto& variant : supportedKernels<float>()) {
        const auto computedAt = [&](int offset) {
            Random random(3);
            const auto numbers = randomMatrix<float>(7, size, random);
            FloatMatrix room(7, size + 16);
            const MatrixSpan<float> rows = room.span().middleCols(offset, size);
            const auto row = [&](int r) { return rows.middleRows(r, 1); };
            for (int r = 0; r < rows.rows; ++r)
                std::copy_n(numbers.row(r).begin(), size, rows.row(r).begin());
            variant.softmax(row(0), 1);
            variant.tanh(row(1));
            variant.sigmoid(row(2));
            variant.addScaled(row(3).data, row(1).data, size, variant.innerProduct(row(1).data, row(2).data, size));
            variant.adam({0.3, 0.9, 0.99, 0.1, 0.99}, row(3), row(4), row(5), row(2), row(6));
            return FloatMatrix(rows);
        };
        for (int offset = 1; offset < 16; ++offset)
            EXPECT_TRUE(near(computedAt(offset), computedAt(0), 0)) << variant.instructionSet << " at " << offset;
    }
}

template <class T>
void expectExactZerosFromSoftmax()
{
    for (const auto& variant : supportedKernels<T>()) {
        BasicMatrix<T> rows(2, 40, -std::numeric_limits<T>::infinity());
        rows(0, 3) = rows(0, 38) = 5000;
        variant.softmax(rows.span(), 1);
        Matrix expected(2, 40);
        expected(0, 3) = expected(0, 38) = 0.5;
        EXPECT_TRUE(near(rows, expected, 0)) << variant.instructionSet;
    }
}

TEST(Kernels, SoftmaxGivesBlockedKeysExactlyZero)
{
    expectExactZerosFromSoftmax<float>();
    expectExactZerosFromSoftmax<double>();
}

} // namespace attnlab::test
