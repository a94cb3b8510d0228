#include "core/models/pretrained/layers.h"

#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"

#include <omp.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace attnlab {
namespace {

/// Multiplications below which threads cost more than they give.
constexpr double sharedProductFrom = 1e5;
/// A multiple of every kernel's panel width.
constexpr int outputsPerPanel = 64;

/// y += x·W for one row. A thread takes whole rows of W, which it can read in one sweep. The number of parts is fixed,
/// so that the rounding does not depend on the threads.
void addRowInParts(MatrixSpan<const float> x, MatrixSpan<const float> weights, std::span<float> y, bool shared)
{
    constexpr int parts = 4;
    FloatMatrix sums(parts, weights.cols);
    forEachTask(parts, shared, [&](int part) {
        const int first = part * x.cols / parts;
        const int count = (part + 1) * x.cols / parts - first;
        kernels<float>().multiplyAdd(x.middleCols(first, count), weights.middleRows(first, count),
                                     sums.span().middleRows(part, 1), Transpose::None, 1);
    });
    for (int part = 0; part < parts; ++part)
        kernels<float>().addScaled(y.data(), sums.row(part).data(), sizeOf(y), 1);
}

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

Linear Linear::slice(int first, int count) const
{
    return {outByIn ? weights.middleRows(first, count) : weights.middleCols(first, count),
            bias.empty() ? bias : std::vector<float>(bias.begin() + first, bias.begin() + first + count), outByIn};
}

FloatMatrix Linear::operator()(ConstSpan<float> x) const
{
    FloatMatrix y(x.rows, outputs());
    for (int r = 0; r < x.rows; ++r)
        std::copy(bias.begin(), bias.end(), y.row(r).begin());
    const bool shared = 1.0 * x.rows * x.cols * outputs() >= sharedProductFrom;
    if (x.rows == 1 && !outByIn) {
        addRowInParts(x, weights, y.values(), shared);
        return y;
    }
    const int threads = shared ? omp_get_max_threads() : 1;
    const int share = ((outputs() - 1) / (threads * outputsPerPanel) + 1) * outputsPerPanel;
    forEachTask((outputs() - 1) / share + 1, shared, [&](int task) {
        const int first = task * share;
        const int count = std::min(share, y.cols() - first);
        kernels<float>().multiplyAdd(x, outByIn ? weights.middleRows(first, count) : weights.middleCols(first, count),
                                     y.span().middleCols(first, count), outByIn ? Transpose::Right : Transpose::None,
                                     1);
    });
    return y;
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
#pragma omp parallel for if (hidden.rows() > 8)
    for (int r = 0; r < hidden.rows(); ++r)
        activateRow(activation, hidden.row(r));
    if (gated) {
        const FloatMatrix factors = (*gated)(x);
        std::transform(hidden.values().begin(), hidden.values().end(), factors.values().begin(),
                       hidden.values().begin(), std::multiplies<>());
    }
    return down(hidden);
}

int PositionBias::bucket(int offset) const
{
    const int count = bothWays ? table.rows() / 2 : table.rows();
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
