#pragma once

#include "core/base/matrix.h"

#include <vector>

namespace attnlab {

enum class Transpose { None, Left, Right };

/// The constants of one Adam update (Kingma and Ba 2015).
struct AdamStep {
    double gradientFactor; ///< applied to the gradient first, for clipping
    double meanDecay;      ///< β₁
    double squareDecay;    ///< β₂
    double stepSize;       ///< the learning rate, with both bias corrections
    double weightFactor;   ///< 1 − learning rate × weight decay
};

/// A matrix of float16 numbers: its first `width` columns row by row, then the next, and the last padded with zeros.
struct HalfPanels {
    static constexpr int width = 64;

    const std::uint16_t* bits;
    int rows;
    int cols;
};

/// A bfloat16 number is the upper half of a float.
using BfloatSpan = MatrixSpan<const std::uint16_t>;

/// The inner loops, for float or double. Each runs on the calling thread; callers divide the work among threads.
template <class T>
struct Kernels {
    using In = MatrixSpan<const T>;
    using Out = MatrixSpan<T>;

    const char* instructionSet;

    /// out = factor·left·right, with one side transposed if asked.
    void (*multiply)(In left, In right, Out out, Transpose transpose, T factor);
    /// out += factor·left·right
    void (*multiplyAdd)(In left, In right, Out out, Transpose transpose, T factor);
    /// multiplyAdd for training: where that is faster, it first rounds both operands to bfloat16's 8 bits.
    void (*multiplyAddRough)(In left, In right, Out out, Transpose transpose, T factor);
    /// out += x·right, for one row. Null where the processor cannot widen float16.
    void (*addHalfProduct)(const float* x, const HalfPanels& right, float* out);
    /// out += left·rightᵀ, in float.
    void (*addWidenedProduct)(MatrixSpan<const float> left, BfloatSpan right, MatrixSpan<float> out);
    /// to += factor·from
    void (*addScaled)(T* to, const T* from, int size, T factor);
    T (*innerProduct)(const T* left, const T* right, int size);
    bool (*allFinite)(In values);
    /// out(i, j) = v·tanh(left_i + right_j). left n × a, right m × a, v a, out n × m.
    void (*additiveScores)(In left, In right, const T* v, Out out);
    /// Each row becomes exp((x − max)/temperature) / Σ. −∞ gives exactly 0; a row of only −∞ gives zeros.
    void (*softmax)(Out rows, T temperature);
    void (*tanh)(Out values);
    void (*sigmoid)(Out values);
    /// Moves both running moments, and gives updated = weightFactor·weights − stepSize·mean/(√square + ε).
    void (*adam)(const AdamStep& step, In weights, In gradient, Out mean, Out square, Out updated);
};

/// Every variant that this processor can run, slowest first. ATTNLAB_KERNELS in the environment names the last one.
template <class T>
const std::vector<Kernels<T>>& supportedKernels();

template <class T>
const Kernels<T>& kernels()
{
    return supportedKernels<T>().back();
}

} // namespace attnlab
