#pragma once

#include "core/models/weights.h"

#include <functional>
#include <string>
#include <vector>

namespace attnlab {

/// Numbers in a computation, beside the gradient of the loss with respect to them. A slice shares both.
template <class T>
struct Variable {
    MatrixSpan<T> value;
    MatrixSpan<T> gradient;

    int rows() const { return value.rows; }
    int cols() const { return value.cols; }
    Variable middleRows(int first, int count) const
    {
        return {value.middleRows(first, count), gradient.middleRows(first, count)};
    }
    Variable middleCols(int first, int count) const
    {
        return {value.middleCols(first, count), gradient.middleCols(first, count)};
    }
    Variable topRows(int count) const { return middleRows(0, count); }
};

/// Reverse-mode differentiation. Each layer computes its result and records how to pass the gradient back;
/// backward() plays the records in reverse. A tape serves one thread, and reuses its memory from batch to batch.
template <class T>
class Tape {
public:
    /// The weights must outlive the tape. Their values may change between batches, but not their shapes.
    explicit Tape(BasicWeights<T>& weights);

    /// Forgets the last batch, and zeroes the gradients.
    void clear();

    Variable<T> parameter(const std::string& name);
    Variable<T> zeros(int rows, int cols) { return {scratch(rows, cols), scratch(rows, cols)}; }
    /// Zeros that need no gradient, and last until clear().
    MatrixSpan<T> scratch(int rows, int cols);

    void record(std::function<void()> passBack) { m_records.push_back(std::move(passBack)); }
    void backward();

    BasicWeights<T>& gradients() { return m_gradients; }

private:
    BasicWeights<T>* m_weights;
    BasicWeights<T> m_gradients;
    std::vector<std::function<void()>> m_records;
    std::vector<std::vector<T>> m_blocks;
    std::size_t m_block = 0; ///< the block being handed out
    std::size_t m_used = 0;  ///< how much of it is taken
};

} // namespace attnlab
