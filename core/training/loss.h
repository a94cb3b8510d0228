#pragma once

#include "core/models/operations/affine.h"
#include "core/models/operations/tape.h"

// The two operations that only training has.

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

/// Zeroes a share of the numbers and scales up the rest. Row i's choice depends on keys[i] and the seed alone, so it is
/// the same however a batch is divided among threads.
template <class T>
Variable<T> dropout(Tape<T>& tape, Variable<T> x, const std::vector<std::uint64_t>& keys, const LossOptions& options);

/// Turns a row of logits into the objective's gradient, p − (1 − ε)·onehot − ε/classes, and returns its loss.
template <class T>
Loss logitsToGradient(MatrixSpan<T> row, int label, T smoothing);

/// The loss of softmax(output(x)) against one label for each row. It ends the computation, so it adds to the gradients
/// at once, a few rows at a time, and never holds all the logits.
template <class T>
Loss crossEntropy(Tape<T>& tape, const Affine<T>& output, Variable<T> x, const std::vector<int>& labels,
                  const LossOptions& options);

} // namespace attnlab
