#include "core/training/loss.h"

#include "core/kernels/kernels.h"

#include <cmath>
#include <limits>

namespace attnlab {
namespace {

/// SplitMix64's output function: a random-looking number for each input.
std::uint64_t scrambled(std::uint64_t x)
{
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

} // namespace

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

Loss& Loss::operator+=(const Loss& other)
{
    objective += other.objective;
    crossEntropy += other.crossEntropy;
    predictions += other.predictions;
    correct += other.correct;
    return *this;
}

template <class T>
Variable<T> dropout(Tape<T>& tape, Variable<T> x, const std::vector<std::uint64_t>& keys, const LossOptions& options)
{
    if (options.dropout == 0)
        return x;
    const MatrixSpan<T> y = tape.room(x.rows(), x.cols());
    const MatrixSpan<T> factors = tape.room(x.rows(), x.cols());
    const auto threshold = static_cast<std::uint64_t>(options.dropout * 0x1p64);
    const auto kept = static_cast<T>(1 / (1 - options.dropout));
    for (int r = 0; r < y.rows; ++r) {
        const std::uint64_t stream = scrambled(scrambled(options.seed) + keys[r]);
        for (int c = 0; c < y.cols; ++c) {
            factors(r, c) = kept * static_cast<T>(scrambled(stream + c) >= threshold);
            y(r, c) = factors(r, c) * x.value(r, c);
        }
    }
    return tape.record(GradientForm::General, {x}, y, [factors](const Operation<T>& op) {
        const MatrixSpan<T> dx = op.inputs[0].gradient;
        const MatrixSpan<T> dy = op.output.gradient;
        for (int r = 0; r < dx.rows; ++r)
#pragma omp simd
            for (int c = 0; c < dx.cols; ++c)
                dx(r, c) += factors(r, c) * dy(r, c);
    });
}

template <class T>
Loss crossEntropy(Tape<T>& tape, const Affine<T>& output, Variable<T> x, const std::vector<int>& labels,
                  const LossOptions& options)
{
    constexpr int rowsAtOnce = 126;
    const MatrixSpan<T> buffer = tape.room(std::min(rowsAtOnce, x.rows()), output.outputs());
    Loss loss;
    for (int first = 0; first < x.rows(); first += rowsAtOnce) {
        const Variable<T> part = x.middleRows(first, std::min(rowsAtOnce, x.rows() - first));
        const MatrixSpan<T> logits = buffer.middleRows(0, part.rows());
        output.forward(part.value, logits);
        for (int r = 0; r < part.rows(); ++r)
            loss += logitsToGradient<T>(logits.middleRows(r, 1), labels[first + r], options.labelSmoothing);
        if (options.gradient)
            output.backward(part, logits);
    }
    return loss;
}

template Loss logitsToGradient(MatrixSpan<double>, int, double);
template Variable<float> dropout(Tape<float>&, Variable<float>, const std::vector<std::uint64_t>&, const LossOptions&);
template Variable<double> dropout(Tape<double>&, Variable<double>, const std::vector<std::uint64_t>&,
                                  const LossOptions&);
template Loss crossEntropy(Tape<float>&, const Affine<float>&, Variable<float>, const std::vector<int>&,
                           const LossOptions&);
template Loss crossEntropy(Tape<double>&, const Affine<double>&, Variable<double>, const std::vector<int>&,
                           const LossOptions&);

} // namespace attnlab
