#include "core/kernels/kernels.h"
#include "tests/support/checks.h"

#include <limits>

namespace attnlab::test {

TEST(Kernels, EveryVariantMultipliesAsTheDefinitionSays)
{
    Random random(1);
    const auto left = randomMatrix<float>(19, 37, random);
    const auto right = randomMatrix<float>(37, 23, random);
    Matrix expected(19, 23);
    for (int i = 0; i < 19; ++i)
        for (int j = 0; j < 23; ++j)
            for (int k = 0; k < 37; ++k)
                expected(i, j) += 0.5 * left(i, k) * right(k, j);

    for (const auto& variant : supportedKernels<float>()) {
        SCOPED_TRACE(variant.instructionSet);
        FloatMatrix out(19, 23, 7);
        variant.multiply(left, right, out.span(), Transpose::None, 0.5F);
        EXPECT_TRUE(near(out, expected, 1e-5));
        variant.multiply(left.transposed(), right, out.span(), Transpose::Left, 0.5F);
        EXPECT_TRUE(near(out, expected, 1e-5));
        variant.multiply(left, right.transposed(), out.span(), Transpose::Right, 0.5F);
        EXPECT_TRUE(near(out, expected, 1e-5));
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
