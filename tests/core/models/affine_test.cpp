#include "core/models/decoding/beam_search.h"
#include "core/models/operations/affine.h"
#include "tests/support/checks.h"

namespace attnlab::test {

// With one input of 1 the output is the weights, so any loss in the float16 copy would show.
TEST(Affine, KeepsEveryWeightExactly)
{
    FloatMatrix halves{{0, 65504, -65504, 0x1p-24F, -0x3FFp-24F, 0x1p-14F, 1 + 0x1p-10F}};
    const FloatMatrix bias(1, halves.cols());
    for (const float other : {0.0F, 65536.0F, 0x1p-25F, 0x1p-60F, 1 + 0x1p-11F}) {
        halves(0, 0) = other;
        EXPECT_TRUE(near(affineLayer<float>({halves}, {bias})(FloatMatrix{{1}}), halves, 0)) << other;
    }
}

TEST(Affine, IsTheAffineMapForAnyWidth)
{
    Random random(1);
    for (const int rows : {1, 3})
        for (const int cols : {1, 15, 64, 65, 151}) {
            FloatMatrix weights = randomMatrix<float>(21, cols, random);
            for (float& weight : weights.values())
                weight = std::round(weight * 64) / 64;
            const auto x = randomMatrix<float>(rows, 21, random);
            const auto bias = randomMatrix<float>(1, cols, random);
            Matrix expected(rows, cols);
            for (int r = 0; r < rows; ++r)
                for (int c = 0; c < cols; ++c) {
                    expected(r, c) = bias(0, c);
                    for (int k = 0; k < weights.rows(); ++k)
                        expected(r, c) += 1.0 * x(r, k) * weights(k, c);
                }
            SCOPED_TRACE(fmt::format("{} × {}", rows, cols));
            EXPECT_TRUE(near(affineOf(weights, bias)(x), expected, 1e-5));
            EXPECT_TRUE(near(affineLayer<float>({weights}, {bias})(x), expected, 1e-5));
            EXPECT_TRUE(near(affineLayer<float>({weights.transposed()}, {bias}, true)(x), expected, 1e-5));
        }
}

TEST(Largest, ComeInOrderWithTiesToTheLowerIndex)
{
    std::vector<float> values(100, -1);
    values[99] = 3;
    values[70] = values[33] = 2;
    EXPECT_EQ(indicesOfLargest<float>(values, 5), (std::vector{99, 33, 70, 0, 1}));
    EXPECT_EQ(indicesOfLargest<float>(std::array{1.0F, 2.0F}, 5), (std::vector{1, 0}));
}

} // namespace attnlab::test
