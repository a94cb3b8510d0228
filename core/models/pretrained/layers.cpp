#include "core/models/pretrained/layers.h"

#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace attnlab {
namespace {

void activateRow(Activation activation, std::span<float> row)
{
    switch (activation) {
    case Activation::Relu:
        for (float& x : row)
            x = std::max(x, 0.0F);
        break;
    case Activation::Gelu: // x·Φ(x)
        for (float& x : row)
            x *= 0.5F * (1 + std::erf(x / std::numbers::sqrt2_v<float>));
        break;
    case Activation::GeluByTanh: { // Φ(x) ≈ (1 + tanh(√(2/π)·(x + 0.044715·x³)))/2
        constexpr float slope = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
        FloatMatrix inner(1, sizeOf(row));
        std::transform(row.begin(), row.end(), inner.values().begin(),
                       [](float x) { return slope * (x + 0.044715F * x * x * x); });
        kernels<float>().tanh(inner.span());
        std::transform(row.begin(), row.end(), inner.values().begin(), row.begin(),
                       [](float x, float tanh) { return 0.5F * x * (1 + tanh); });
    }
    }
}

} // namespace

Affine<float> linearLayer(MatrixSpan<const float> weights, std::vector<float> bias)
{
    return {.weights = weights, .bias = std::move(bias), .outByIn = true, .threaded = true};
}

FloatMatrix LayerNorm::operator()(FloatMatrix x) const
{
    for (int r = 0; r < x.rows(); ++r) {
        const std::span<float> row = x.row(r);
        const double mean = shift.empty() ? 0 : std::accumulate(row.begin(), row.end(), 0.0) / x.cols();
        double squares = 0;
        for (const float value : row)
            squares += (value - mean) * (value - mean);
        const double scale = 1 / std::sqrt(squares / x.cols() + epsilon);
        for (int c = 0; c < x.cols(); ++c)
            row[c] = static_cast<float>((row[c] - mean) * scale) * gain[c] + (shift.empty() ? 0 : shift[c]);
    }
    return x;
}

FloatMatrix FeedForward::operator()(const FloatMatrix& x) const
{
    FloatMatrix hidden = up(x);
    forEachTask(hidden.rows(), hidden.rows() > 8, [&](int r) { activateRow(activation, hidden.row(r)); });
    if (gated) {
        const FloatMatrix factors = (*gated)(x);
        std::transform(hidden.values().begin(), hidden.values().end(), factors.values().begin(),
                       hidden.values().begin(), std::multiplies<>());
    }
    return down(hidden);
}

int PositionBias::bucket(int offset) const
{
    const int count = bothWays ? table.rows / 2 : table.rows;
    const int first = bothWays && offset > 0 ? count : 0;
    const int distance = bothWays ? std::abs(offset) : std::max(-offset, 0);
    const int exact = count / 2;
    if (distance < exact)
        return first + distance;
    // In float, so that a distance on the edge of a bucket falls on the side that it did in training.
    const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) /
                        static_cast<float>(std::log(1.0 * farthest / exact));
    return first + std::min(exact + static_cast<int>(share * static_cast<float>(count - exact)), count - 1);
}

Matrix PositionBias::operator()(int head, int firstQuery, int queries, int keys) const
{
    std::vector<double> byOffset(queries + keys); // from the last query's view of the first key
    for (int i = 0; i < sizeOf(byOffset); ++i)
        byOffset[i] = table(bucket(i - (firstQuery + queries - 1)), head);
    Matrix bias(queries, keys);
    for (int r = 0; r < queries; ++r)
        std::copy_n(byOffset.begin() + (queries - 1 - r), keys, bias.row(r).begin());
    return bias;
}

} // namespace attnlab
