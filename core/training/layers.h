#pragma once

#include "core/training/tape.h"

#include <vector>

// Differentiable layers. Each works on a batch, one example to a row.

namespace attnlab {

/// Summed over the predictions that it counts.
struct Loss {
    double objective = 0;    ///< what the gradient is of: the cross-entropy against the smoothed labels
    double crossEntropy = 0; ///< −Σ log p(right answer)
    int predictions = 0;
    int correct = 0;

    Loss& operator+=(const Loss& other);
    double mean() const { return crossEntropy / predictions; }
    double accuracy() const { return static_cast<double>(correct) / predictions; }
};

struct LossOptions {
    double labelSmoothing = 0; ///< the share of each label that is spread evenly over all classes
    double dropout = 0;        ///< the share of the numbers entering an encoder or decoder that is zeroed
    std::uint64_t seed = 0;    ///< of the dropout
    bool gradient = true;      ///< false saves time when backward() will not be called
};

template <class T>
struct Layers {
    using Var = Variable<T>;
    Tape<T>& tape;

    /// Row i is table[rows[i]].
    Var gather(Var table, std::vector<int> rows) const;
    Var sideBySide(const std::vector<Var>& parts) const;
    Var stacked(const std::vector<Var>& parts) const;
    /// x·W
    Var product(Var x, Var weights) const;
    /// x·Wᵀ
    Var productTransposed(Var x, Var weights) const;
    /// x·W + b
    Var affine(Var x, Var weights, Var bias) const;
    Var tanh(Var x) const;
    /// x/‖x‖ for each row; a zero row stays zero.
    Var unitRows(Var x) const;
    /// Zeroes a share of the numbers and scales up the rest. Row i's choice depends on keys[i] and the seed alone,
    /// so it is the same however a batch is divided among threads.
    Var dropout(Var x, const std::vector<std::uint64_t>& keys, const LossOptions& options) const;

    /// The loss of softmax(x·classesᵀ + bias) against one label for each row. It ends the computation, so it adds to
    /// the gradients at once, a few rows at a time, and never holds all the logits.
    Loss crossEntropy(Var x, Var classes, Var bias, const std::vector<int>& labels, const LossOptions& options) const;
};

} // namespace attnlab
