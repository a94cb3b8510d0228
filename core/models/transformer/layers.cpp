#include "core/models/transformer/layers.h"

#include "core/base/error.h"
#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"

#include <cmath>
#include <numbers>

namespace attnlab {
namespace {

/// Φ(x) ≈ (1 + tanh(√(2/π)·(x + 0.044715·x³)))/2
template <class T>
constexpr T geluSlope = std::numbers::sqrt2_v<T>* std::numbers::inv_sqrtpi_v<T>;
template <class T>
constexpr auto geluCubic = static_cast<T>(0.044715);

template <class T>
void activateRow(Activation activation, std::span<const T> x, MatrixSpan<T> row)
{
    T* y = row.data;
    switch (activation) {
    case Activation::Relu:
#pragma omp simd
        for (int c = 0; c < row.cols; ++c)
            y[c] = x[c] < 0 ? 0 : x[c];
        break;
    case Activation::Gelu: // x·Φ(x)
        for (int c = 0; c < row.cols; ++c)
            y[c] = x[c] * (1 + std::erf(x[c] / std::numbers::sqrt2_v<T>)) / 2;
        break;
    case Activation::Silu: // x·σ(x)
        std::ranges::copy(x, y);
        kernels<T>().sigmoid(row);
#pragma omp simd
        for (int c = 0; c < row.cols; ++c)
            y[c] *= x[c];
        break;
    case Activation::GeluByTanh:
        for (int c = 0; c < row.cols; ++c)
            y[c] = geluSlope<T> * (x[c] + geluCubic<T> * x[c] * x[c] * x[c]);
        kernels<T>().tanh(row);
        for (int c = 0; c < row.cols; ++c)
            y[c] = x[c] * (1 + y[c]) / 2;
    }
}

template <class T>
T smoothDerivative(Activation form, T x)
{
    if (form == Activation::Silu) // σ(x)·(1 + x·σ(−x))
        return (1 + x / (1 + std::exp(x))) / (1 + std::exp(-x));
    if (form == Activation::Gelu) // Φ(x) + x·φ(x)
        return (1 + std::erf(x / std::numbers::sqrt2_v<T>) + x * geluSlope<T> * std::exp(-x * x / 2)) / 2;
    const T tanh = std::tanh(geluSlope<T> * (x + geluCubic<T> * x * x * x));
    return (1 + tanh + x * (1 - tanh * tanh) * geluSlope<T> * (1 + 3 * geluCubic<T> * x * x)) / 2;
}

/// With n = (x − mean)·scale and g = dy ⊙ gain: dx = scale·(g − mean(g) − n·mean(g ⊙ n)). RMS has no mean(g).
template <class T>
void normBackward(const LayerNorm<T>& norm, const T* x, T mean, T scale, const T* dy, T* dx)
{
    const int width = sizeOf(norm.gain);
    const T* gain = norm.gain.data();
    T sum = 0;
    T along = 0;
#pragma omp simd reduction(+ : sum, along)
    for (int c = 0; c < width; ++c) {
        const T n = (x[c] - mean) * scale;
        norm.gainGradient.data[c] += dy[c] * n;
        sum += dy[c] * gain[c];
        along += dy[c] * gain[c] * n;
    }
    sum = norm.centres() ? sum / static_cast<T>(width) : 0;
    along /= static_cast<T>(width);
#pragma omp simd
    for (int c = 0; c < width; ++c)
        dx[c] += scale * (dy[c] * gain[c] - sum - (x[c] - mean) * scale * along);
    kernels<T>().addScaled(norm.shiftGradient.data, dy, norm.shiftGradient.cols, 1);
}

} // namespace

Affine<float> linearLayer(MatrixSpan<const float> weights, std::vector<float> bias)
{
    return {.weights = weights, .bias = std::move(bias), .outByIn = true, .threaded = true};
}

template <class T>
std::pair<double, double> LayerNorm<T>::spreadOf(std::span<const T> row) const
{
    const int width = sizeOf(row);
    double mean = 0;
#pragma omp simd reduction(+ : mean) simdlen(8)
    for (int c = 0; c < width; ++c)
        mean += row[c];
    mean = centres() ? mean / width : 0;
    double squares = 0;
#pragma omp simd reduction(+ : squares) simdlen(8)
    for (int c = 0; c < width; ++c)
        squares += (row[c] - mean) * (row[c] - mean);
    return {mean, squares / width};
}

template <class T>
Variable<T> normed(Tape<T>& tape, const LayerNorm<T>& norm, Variable<T> x)
{
    if (!norm.exists())
        return x;
    const MatrixSpan<T> y = tape.room(x.rows(), x.cols());
    const MatrixSpan<T> spreads = tape.room(x.rows(), 2); // the mean and the scale
    for (int r = 0; r < y.rows; ++r) {
        const auto [exactMean, variance] = norm.spreadOf(x.value.row(r));
        if (variance + norm.epsilon == 0)
            refuse("a word’s numbers do not vary, so with epsilon 0 its norm divides by 0");
        const T mean = spreads(r, 0) = static_cast<T>(exactMean);
        // An overflow must not pass as a scale of 0.
        const T scale = spreads(r, 1) =
            static_cast<T>(std::isinf(variance) ? variance : 1 / std::sqrt(variance + norm.epsilon));
#pragma omp simd
        for (int c = 0; c < y.cols; ++c)
            y(r, c) = (x.value(r, c) - mean) * scale * norm.gain[c];
        kernels<T>().addScaled(y.row(r).data(), norm.shift.data(), sizeOf(norm.shift), 1);
    }
    const auto rowOf = [](const std::vector<T>& numbers, MatrixSpan<T> gradient) {
        return Variable<T>{{numbers.data(), 1, sizeOf(numbers), sizeOf(numbers)}, gradient};
    };
    return tape.record("norm",
                       {x, rowOf(norm.gain, norm.gainGradient), rowOf(norm.shift, norm.shiftGradient), {spreads}}, y,
                       [&norm, spreads](const Operation<T>& op) {
                           for (int r = 0; r < spreads.rows; ++r)
                               normBackward<T>(norm, op.inputs[0].value.row(r).data(), spreads(r, 0), spreads(r, 1),
                                               op.output.gradient.row(r).data(), op.inputs[0].gradient.row(r).data());
                       });
}

template <class T>
Variable<T> activated(Tape<T>& tape, Activation activation, Variable<T> x)
{
    const MatrixSpan<T> y = tape.room(x.rows(), x.cols());
    forEachTask(y.rows, y.rows > 8 && !x.learned(),
                [&](int r) { activateRow(activation, x.value.row(r), y.middleRows(r, 1)); });
    return tape.record("activation", {x}, y, [activation](const Operation<T>& op) {
        const int width = op.output.cols();
        for (int r = 0; r < op.output.rows(); ++r) {
            const T* in = op.inputs[0].value.row(r).data();
            const T* dy = op.output.gradient.row(r).data();
            T* dx = op.inputs[0].gradient.row(r).data();
            if (activation != Activation::Relu) {
                for (int c = 0; c < width; ++c)
                    dx[c] += dy[c] * smoothDerivative(activation, in[c]);
                continue;
            }
#pragma omp simd
            for (int c = 0; c < width; ++c) {
                const T passed = dy[c];
                dx[c] += in[c] > 0 ? passed : 0;
            }
        }
    });
}

template struct LayerNorm<float>;
template struct LayerNorm<double>;
template Variable<float> normed(Tape<float>&, const LayerNorm<float>&, Variable<float>);
template Variable<double> normed(Tape<double>&, const LayerNorm<double>&, Variable<double>);
template Variable<float> activated(Tape<float>&, Activation, Variable<float>);
template Variable<double> activated(Tape<double>&, Activation, Variable<double>);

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
