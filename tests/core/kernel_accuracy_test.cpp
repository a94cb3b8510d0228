#include "core/kernels/kernels.h"
#include "tests/support/checks.h"

#include <limits>

// Every kernel of every variant that this processor runs, against its formula written out in double.

namespace attnlab::test {
namespace {

template <class Formula>
Matrix tabulated(int rows, int cols, Formula cell)
{
    Matrix table(rows, cols);
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c)
            table(r, c) = cell(r, c);
    return table;
}

template <class Term>
double summed(int count, Term term)
{
    double sum = 0;
    for (int i = 0; i < count; ++i)
        sum += term(i);
    return sum;
}

template <class T>
class EveryVariant : public testing::Test {
protected:
    static constexpr double epsilon = std::numeric_limits<T>::epsilon();

    BasicMatrix<T> numbers(int rows, int cols, T spread = 1)
    {
        BasicMatrix<T> matrix = randomMatrix<T>(rows, cols, m_random);
        for (T& value : matrix.values())
            value *= spread;
        return matrix;
    }

private:
    Random m_random{1};
};

using NumberTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(EveryVariant, NumberTypes, );

TYPED_TEST(EveryVariant, Multiplies)
{
    for (const auto& size : {std::array{19, 37, 23}, {1, 77, 45}, {6, 16, 64}, {9, 270, 140}, {3, 0, 5}}) {
        const auto left = this->numbers(size[0], size[1]);
        const auto right = this->numbers(size[1], size[2]);
        const Matrix expected = tabulated(size[0], size[2], [&](int i, int j) {
            return summed(size[1], [&](int k) { return 0.5 * left(i, k) * right(k, j); });
        });
        for (const auto& variant : supportedKernels<TypeParam>())
            for (const Transpose side : {Transpose::None, Transpose::Left, Transpose::Right}) {
                SCOPED_TRACE(fmt::format("{}, depth {}", variant.instructionSet, size[1]));
                const auto a = side == Transpose::Left ? left.transposed() : left;
                const auto b = side == Transpose::Right ? right.transposed() : right;
                BasicMatrix<TypeParam> out(size[0], size[2], 7);
                variant.multiply(a, b, out.span(), side, 0.5);
                EXPECT_TRUE(near(out, expected, 2 * size[1] * this->epsilon));

                BasicMatrix<TypeParam> rough(size[0], size[2]);
                variant.multiplyAddRough(a, b, rough.span(), side, 0.5);
                EXPECT_TRUE(near(rough, expected, std::sqrt(size[1]) * 0x1p-7));
            }
    }
}

TYPED_TEST(EveryVariant, AddsAndTakesInnerProducts)
{
    constexpr int size = 83;
    const auto rows = this->numbers(2, size);
    for (const auto& variant : supportedKernels<TypeParam>()) {
        SCOPED_TRACE(variant.instructionSet);
        EXPECT_NEAR(variant.innerProduct(rows.row(0).data(), rows.row(1).data(), size),
                    summed(size, [&](int c) { return 1.0 * rows(0, c) * rows(1, c); }), size * this->epsilon);
        auto sum = rows.middleRows(0, 1);
        variant.addScaled(sum.values().data(), rows.row(1).data(), size, 3);
        EXPECT_TRUE(near(sum, tabulated(1, size, [&](int, int c) { return rows(0, c) + 3.0 * rows(1, c); }),
                         16 * this->epsilon));
    }
}

TYPED_TEST(EveryVariant, Squashes)
{
    const auto x = this->numbers(9, 53, 6);
    for (const auto& variant : supportedKernels<TypeParam>()) {
        SCOPED_TRACE(variant.instructionSet);
        auto y = x;
        variant.tanh(y.span());
        EXPECT_TRUE(
            near(y, tabulated(9, 53, [&](int r, int c) { return std::tanh(1.0 * x(r, c)); }), 4 * this->epsilon));
        y = x;
        variant.sigmoid(y.span());
        EXPECT_TRUE(near(y, tabulated(9, 53, [&](int r, int c) { return 1 / (1 + std::exp(-1.0 * x(r, c))); }),
                         4 * this->epsilon));
    }
}

// The error is relative, so that small weights count too. Rounding the exponent alone costs its size in ε.
TYPED_TEST(EveryVariant, TakesTheSoftmax)
{
    for (const int cols : {1, 7, 16, 45, 301})
        for (const TypeParam temperature : {0.25, 1.0, 50.0}) {
            const auto x = this->numbers(11, cols, 2);
            const auto power = [&](int r, int c) { return std::exp(1.0 * x(r, c) / temperature); };
            std::vector<double> sums(x.rows());
            for (int r = 0; r < x.rows(); ++r)
                sums[r] = summed(cols, [&](int c) { return power(r, c); });
            for (const auto& variant : supportedKernels<TypeParam>()) {
                auto y = x;
                variant.softmax(y.span(), temperature);
                EXPECT_TRUE(near(tabulated(11, cols, [&](int r, int c) { return y(r, c) * sums[r] / power(r, c); }),
                                 Matrix(11, cols, 1), (16 + 24 / temperature) * this->epsilon))
                    << variant.instructionSet << ", " << cols << " keys at " << temperature;
            }
        }
}

// Few queries, or large numbers, take a tanh for each term; the rest take the factored form.
TYPED_TEST(EveryVariant, GivesAdditiveScores)
{
    constexpr int keys = 37;
    constexpr int width = 41;
    for (const int queries : {3, 18})
        for (const TypeParam spread : {0.01, 1.0, 2.3, 500.0}) {
            const auto left = this->numbers(queries, width, spread);
            const auto right = this->numbers(keys, width, spread);
            const auto v = this->numbers(1, width);
            const Matrix expected = tabulated(queries, keys, [&](int i, int j) {
                return summed(width, [&](int a) { return v(0, a) * std::tanh(1.0 * left(i, a) + right(j, a)); });
            });
            for (const auto& variant : supportedKernels<TypeParam>()) {
                BasicMatrix<TypeParam> out(queries, keys, 7);
                variant.additiveScores(left, right, v.values().data(), out.span());
                EXPECT_TRUE(near(out, expected, 2 * width * this->epsilon))
                    << variant.instructionSet << ", " << queries << " queries, spread " << spread;
            }
        }
}

TYPED_TEST(EveryVariant, FindsANumberThatIsNotFiniteAnywhere)
{
    using Limits = std::numeric_limits<TypeParam>;
    BasicMatrix<TypeParam> values(2, 151, Limits::max());
    for (const auto& variant : supportedKernels<TypeParam>())
        for (const TypeParam bad : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()})
            for (int c = 0; c < values.cols(); ++c) {
                values(1, c) = bad;
                EXPECT_FALSE(variant.allFinite(values)) << variant.instructionSet;
                EXPECT_EQ(variant.allFinite(values.span().middleCols(0, 150)), c == 150) << variant.instructionSet;
                values(1, c) = Limits::max();
            }
}

} // namespace
} // namespace attnlab::test
