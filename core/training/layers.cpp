#include "core/training/layers.h"

#include "core/kernels/kernels.h"
#include "core/training/rows.h"

#include <cmath>

namespace attnlab {
namespace {

/// to = from, where `to` is still zeros.
template <class T>
void copyVariable(Tape<T>& tape, Variable<T> from, Variable<T> to)
{
    for (int r = 0; r < from.rows(); ++r)
        addScaled(to.value.row(r), from.value.row(r));
    tape.record([=] {
        for (int r = 0; r < from.rows(); ++r)
            addScaled(from.gradient.row(r), to.gradient.row(r));
    });
}

/// SplitMix64's output function: a random-looking number for each input.
std::uint64_t scrambled(std::uint64_t x)
{
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// Turns a row of logits into the objective's gradient, p − (1 − ε)·onehot − ε/classes, and returns its loss.
template <class T>
Loss logitsToGradient(MatrixSpan<T> row, int label, T smoothing)
{
    T* x = row.data;
    const int classes = row.cols;
    T total = 0;
#pragma omp simd reduction(+ : total) simdlen(16)
    for (int c = 0; c < classes; ++c)
        total += x[c];
    const T logit = x[label];
    kernels<T>().softmax(row, 1);
    // A probability that underflowed is counted as the smallest that there is.
    const double crossEntropy = -std::log(std::max(x[label], std::numeric_limits<T>::min()));
    const T probability = x[label];
    int likelier = 0;
    const T share = smoothing / classes;
#pragma omp simd reduction(+ : likelier)
    for (int c = 0; c < classes; ++c) {
        likelier += x[c] > probability ? 1 : 0;
        x[c] -= share;
    }
    x[label] -= 1 - smoothing;
    return {crossEntropy + smoothing * (logit - total / classes), crossEntropy, 1, likelier == 0 ? 1 : 0};
}

} // namespace

Loss& Loss::operator+=(const Loss& other)
{
    objective += other.objective;
    crossEntropy += other.crossEntropy;
    predictions += other.predictions;
    correct += other.correct;
    return *this;
}

template <class T>
Variable<T> Layers<T>::gather(Var table, std::vector<int> rows) const
{
    const Var y = tape.zeros(sizeOf(rows), table.cols());
    for (int r = 0; r < y.rows(); ++r)
        addScaled(y.value.row(r), table.value.row(rows[r]));
    tape.record([=, rows = std::move(rows)] {
        for (int r = 0; r < y.rows(); ++r)
            addScaled(table.gradient.row(rows[r]), y.gradient.row(r));
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::sideBySide(const std::vector<Var>& parts) const
{
    int cols = 0;
    for (const Var& part : parts)
        cols += part.cols();
    const Var y = tape.zeros(parts.front().rows(), cols);
    for (int first = 0; const Var& part : parts) {
        copyVariable(tape, part, y.middleCols(first, part.cols()));
        first += part.cols();
    }
    return y;
}

template <class T>
Variable<T> Layers<T>::stacked(const std::vector<Var>& parts) const
{
    int rows = 0;
    for (const Var& part : parts)
        rows += part.rows();
    const Var y = tape.zeros(rows, parts.front().cols());
    for (int first = 0; const Var& part : parts) {
        copyVariable(tape, part, y.middleRows(first, part.rows()));
        first += part.rows();
    }
    return y;
}

template <class T>
Variable<T> Layers<T>::product(Var x, Var weights) const
{
    const Var y = tape.zeros(x.rows(), weights.cols());
    kernels<T>().multiplyAddRough(x.value, weights.value, y.value, Transpose::None, 1);
    tape.record([=] {
        kernels<T>().multiplyAddRough(y.gradient, weights.value, x.gradient, Transpose::Right, 1);
        kernels<T>().multiplyAddRough(x.value, y.gradient, weights.gradient, Transpose::Left, 1);
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::productTransposed(Var x, Var weights) const
{
    const Var y = tape.zeros(x.rows(), weights.rows());
    kernels<T>().multiplyAddRough(x.value, weights.value, y.value, Transpose::Right, 1);
    tape.record([=] {
        kernels<T>().multiplyAddRough(y.gradient, weights.value, x.gradient, Transpose::None, 1);
        kernels<T>().multiplyAddRough(y.gradient, x.value, weights.gradient, Transpose::Left, 1);
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::affine(Var x, Var weights, Var bias) const
{
    const Var y = product(x, weights);
    for (int r = 0; r < y.rows(); ++r)
        addScaled(y.value.row(r), bias.value.row(0));
    tape.record([=] {
        for (int r = 0; r < y.rows(); ++r)
            addScaled(bias.gradient.row(0), y.gradient.row(r));
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::tanh(Var x) const
{
    const Var y = tape.zeros(x.rows(), x.cols());
    for (int r = 0; r < y.rows(); ++r)
        addScaled(y.value.row(r), x.value.row(r));
    kernels<T>().tanh(y.value);
    tape.record([=] {
        for (int r = 0; r < y.rows(); ++r)
#pragma omp simd
            for (int c = 0; c < y.value.cols; ++c)
                x.gradient(r, c) += y.gradient(r, c) * (1 - y.value(r, c) * y.value(r, c));
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::unitRows(Var x) const
{
    const Var y = tape.zeros(x.rows(), x.cols());
    const MatrixSpan<T> inverseNorm = tape.scratch(x.rows(), 1);
    for (int r = 0; r < y.rows(); ++r) {
        const T squares = innerProduct(x.value.row(r), x.value.row(r));
        inverseNorm(r, 0) = squares > 0 ? 1 / std::sqrt(squares) : 0;
        addScaled(y.value.row(r), x.value.row(r), inverseNorm(r, 0));
    }
    tape.record([=] { // dx = (dy − (dy·y)·y)/‖x‖
        for (int r = 0; r < y.rows(); ++r) {
            addScaled(x.gradient.row(r), y.gradient.row(r), inverseNorm(r, 0));
            addScaled(x.gradient.row(r), y.value.row(r),
                      -innerProduct(y.gradient.row(r), y.value.row(r)) * inverseNorm(r, 0));
        }
    });
    return y;
}

template <class T>
Variable<T> Layers<T>::dropout(Var x, const std::vector<std::uint64_t>& keys, const LossOptions& options) const
{
    if (options.dropout == 0)
        return x;
    const Var y = tape.zeros(x.rows(), x.cols());
    const MatrixSpan<T> factors = tape.scratch(x.rows(), x.cols());
    const auto threshold = static_cast<std::uint64_t>(options.dropout * 0x1p64);
    const auto kept = static_cast<T>(1 / (1 - options.dropout));
    for (int r = 0; r < y.rows(); ++r) {
        const std::uint64_t stream = scrambled(scrambled(options.seed) + keys[r]);
        for (int c = 0; c < y.cols(); ++c) {
            factors(r, c) = kept * static_cast<T>(scrambled(stream + c) >= threshold);
            y.value(r, c) = factors(r, c) * x.value(r, c);
        }
    }
    tape.record([=] {
        for (int r = 0; r < y.rows(); ++r)
#pragma omp simd
            for (int c = 0; c < y.value.cols; ++c)
                x.gradient(r, c) += factors(r, c) * y.gradient(r, c);
    });
    return y;
}

template <class T>
Loss Layers<T>::crossEntropy(Var x, Var classes, Var bias, const std::vector<int>& labels,
                             const LossOptions& options) const
{
    constexpr int rowsAtOnce = 126;
    const MatrixSpan<T> buffer = tape.scratch(std::min(rowsAtOnce, x.rows()), classes.rows());
    Loss loss;
    for (int first = 0; first < x.rows(); first += rowsAtOnce) {
        const Var part = x.middleRows(first, std::min(rowsAtOnce, x.rows() - first));
        const MatrixSpan<T> logits = buffer.middleRows(0, part.rows());
        for (int r = 0; r < part.rows(); ++r)
            std::copy_n(bias.value.data, logits.cols, logits.row(r).begin());
        kernels<T>().multiplyAddRough(part.value, classes.value, logits, Transpose::Right, 1);
        for (int r = 0; r < part.rows(); ++r) {
            loss += logitsToGradient<T>(logits.middleRows(r, 1), labels[first + r], options.labelSmoothing);
            addScaled(bias.gradient.row(0), logits.row(r));
        }
        if (options.gradient) {
            kernels<T>().multiplyAddRough(logits, classes.value, part.gradient, Transpose::None, 1);
            kernels<T>().multiplyAddRough(logits, part.value, classes.gradient, Transpose::Left, 1);
        }
    }
    return loss;
}

template struct Layers<float>;
template struct Layers<double>;

} // namespace attnlab
