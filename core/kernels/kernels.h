#pragma once

#include "core/base/matrix.h"

#include <vector>

namespace attnlab {

enum class Transpose { None, Left, Right };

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
    /// out(i, j) = v·tanh(left_i + right_j). left n × a, right m × a, v a, out n × m.
    void (*additiveScores)(In left, In right, const T* v, Out out);
    /// Each row becomes exp((x − max)/temperature) / Σ. −∞ gives exactly 0; a row of only −∞ gives zeros.
    void (*softmax)(Out rows, T temperature);
    void (*tanh)(Out values);
    void (*sigmoid)(Out values);
};

/// Every variant that this processor can run, slowest first.
template <class T>
const std::vector<Kernels<T>>& supportedKernels();

template <class T>
const Kernels<T>& kernels()
{
    return supportedKernels<T>().back();
}

} // namespace attnlab
