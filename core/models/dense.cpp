#include "core/models/dense.h"

#include "core/files/safetensors.h"
#include "core/kernels/kernels.h"

#include <bit>
#include <cmath>

namespace attnlab {
namespace {

/// Empty unless every weight is a float16 number.
std::vector<std::uint16_t> exactHalves(MatrixSpan<const float> weights)
{
    constexpr int width = HalfPanels::width;
    std::vector<std::uint16_t> halves;
    for (int first = 0; first < weights.cols; first += width) {
        const std::size_t start = halves.size();
        halves.resize(start + static_cast<std::size_t>(weights.rows) * width);
        for (int r = 0; r < weights.rows; ++r)
            for (int c = 0; c < std::min(width, weights.cols - first); ++c) {
                // This factor turns float's exponent bias into float16's, for denormal numbers too.
                const float weight = weights(r, first + c);
                const float shifted = weight * 0x1p-112F;
                const auto bits = std::bit_cast<std::uint32_t>(shifted);
                if ((bits & 0x1FFFU) != 0 || shifted * 0x1p112F != weight || std::abs(weight) > largestHalf)
                    return {};
                halves[start + r * width + c] = ((bits >> 16U) & 0x8000U) | ((bits >> 13U) & 0x7FFFU);
            }
    }
    return halves;
}

} // namespace

Dense::Dense(MatrixSpan<const float> weights, MatrixSpan<const float> bias) : m_weights(weights), m_bias(bias)
{
    if (kernels<float>().addHalfProduct != nullptr)
        m_halves = exactHalves(weights);
}

FloatMatrix Dense::operator()(MatrixSpan<const float> x) const
{
    FloatMatrix y;
    for (int r = 0; r < x.rows; ++r)
        y.appendRows(m_bias);
    if (x.rows == 1 && !m_halves.empty())
        kernels<float>().addHalfProduct(x.data, {m_halves.data(), m_weights.rows, m_weights.cols}, y.values().data());
    else
        kernels<float>().multiplyAdd(x, m_weights, y.span(), Transpose::None, 1);
    return y;
}

} // namespace attnlab
