#pragma once

#include "core/attention/variable.h"
#include "core/models/operations/weights.h"

#include <functional>
#include <memory>

namespace attnlab {

/// The shape of an operation's gradient, by which the arithmetic line writes it. Any can be written as General.
enum class GradientForm {
    General, ///< Σ ∂L/∂y × ∂y/∂x, with the slopes that the backward function gives
    Copied,  ///< the outputs are copies of inputs
    Sum,
    Elementwise,
    Tanh,
    Affine,           ///< x·W, and perhaps + b
    TransposedAffine, ///< x·Wᵀ, likewise
    Dot,              ///< q·kᵀ; any further input is General
    ScaledDot,
    Softmax,
    Sparsemax,
    Norm,
    LogLoss,   ///< −Σ log of some cells
    Difference ///< a loss whose gradient is its second input less its third
};

/// One step of a computation: what it is, what it read and what it made.
template <class T>
struct Operation {
    GradientForm form;
    std::vector<Variable<T>> inputs;
    Variable<T> output;
    /// Adds to the gradients of the inputs, given that of the output.
    std::function<void(const Operation&)> backward;
};

/// The memory of a computation and, if it learns, its operations in order: backward() goes through them in reverse.
/// A tape serves one thread, and reuses its memory from batch to batch.
template <class T>
class Tape {
public:
    /// Only computes: it has no gradients, and lists nothing.
    Tape() = default;
    /// Learns these weights, which must outlive it. Their values may change between batches, but not their shapes.
    explicit Tape(const BasicWeights<T>& weights) : m_weights(&weights), m_gradients(weights) { clear(); }

    /// Forgets the last batch, and zeroes the gradients.
    void clear();

    Parameters<T> parameters() { return parametersOf(*m_weights, &m_gradients); }
    BasicWeights<T>& gradients() { return m_gradients; }

    /// Room that lasts until clear(), with any numbers in it.
    MatrixSpan<T> room(int rows, int cols);
    MatrixSpan<T> zeroed(int rows, int cols);
    Variable<T> zeros(int rows, int cols) { return withGradient(zeroed(rows, cols)); }
    /// Keeps until clear() what backward functions refer to, such as the layers.
    template <class Object>
    const Object& keep(Object object)
    {
        return *static_cast<const Object*>(m_kept.emplace_back(std::make_shared<Object>(std::move(object))).get());
    }

    /// Lists the operation that computed `result`, and returns its output.
    Variable<T> record(GradientForm form, std::vector<Variable<T>> inputs, MatrixSpan<const T> result,
                       std::function<void(const Operation<T>&)> backward);
    const std::vector<Operation<T>>& operations() const { return m_operations; }
    /// Passes the gradients back through the operations, and forgets them.
    void backward();

private:
    bool learns() const { return m_weights != nullptr; }
    Variable<T> withGradient(MatrixSpan<const T> value);

    const BasicWeights<T>* m_weights = nullptr;
    BasicWeights<T> m_gradients;
    std::vector<Operation<T>> m_operations;
    std::vector<std::shared_ptr<const void>> m_kept;
    std::vector<std::vector<T>> m_blocks;
    std::size_t m_block = 0; ///< the block being handed out
    std::size_t m_used = 0;  ///< how much of it is taken
};

} // namespace attnlab
