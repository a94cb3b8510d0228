#pragma once

#include "core/attention/variable.h"

namespace attnlab {

/// y = x·W + b, for each row x. W's numbers must outlive it.
template <class T>
struct Affine {
    MatrixSpan<const T> weights;
    std::vector<T> bias;   ///< empty for none
    bool outByIn = false;  ///< W is stored transposed, as PyTorch does
    bool threaded = false; ///< operator() divides a large product among threads
    /// Only while it is being learned, and then its products may be rounded to bfloat16.
    MatrixSpan<T> weightGradient;
    MatrixSpan<T> biasGradient;
    /// One row takes as long as reading W does, so this float16 copy is read in its place, if there is one.
    std::vector<std::uint16_t> halves;
    /// W in bfloat16, out × in and without gaps. If it is set, `weights` gives only the shape.
    const std::uint16_t* bfloats = nullptr;

    int inputs() const { return outByIn ? weights.cols : weights.rows; }
    int outputs() const { return outByIn ? weights.rows : weights.cols; }
    T weight(int input, int output) const;
    /// The same map with only some of its outputs.
    Affine slice(int first, int count) const;

    BasicMatrix<T> operator()(MatrixSpan<const T> x) const;
    /// The same into the caller's memory.
    void apply(MatrixSpan<const T> x, MatrixSpan<T> y) const;
    /// The same on the calling thread.
    void forward(MatrixSpan<const T> x, MatrixSpan<T> y) const;
    /// dx += dy·Wᵀ, dW += xᵀ·dy, db += Σ dy
    void backward(Variable<T> x, MatrixSpan<const T> dy) const;
};

/// The bias is one row, or empty.
template <class T>
Affine<T> affineOf(const BasicMatrix<T>& weights, const BasicMatrix<T>& bias)
{
    return {weights, {bias.values().begin(), bias.values().end()}};
}

/// A layer of a network. Fixed weights get their float16 copy if that holds them exactly, as it does for a saved model.
template <class T>
Affine<T> affineLayer(Variable<T> weights, Variable<T> bias, bool outByIn = false);

} // namespace attnlab
