#include "core/models/operations/activation.h"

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

} // namespace

template <class T>
Variable<T> activated(Tape<T>& tape, Activation activation, Variable<T> x)
{
    const MatrixSpan<T> y = tape.room(x.rows(), x.cols());
    forEachTask(y.rows, y.rows > 8 && !x.learned(),
                [&](int r) { activateRow(activation, x.value.row(r), y.middleRows(r, 1)); });
    return tape.record(GradientForm::Elementwise, {x}, y, [activation](const Operation<T>& op) {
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

template Variable<float> activated(Tape<float>&, Activation, Variable<float>);
template Variable<double> activated(Tape<double>&, Activation, Variable<double>);

} // namespace attnlab
