#pragma once

#include "core/models/operations/tape.h"

// LayerNorm (Ba et al. 2016) and RMSNorm (Zhang and Sennrich 2019). Each row is normalized on its own.

namespace attnlab {

/// y = (x − mean)/√(variance + ε) ⊙ gain + shift
template <class T>
struct LayerNorm {
    std::vector<T> gain;  ///< empty for no norm at all
    std::vector<T> shift; ///< empty for the RMS form, which takes the mean as 0
    double epsilon = 0;
    MatrixSpan<T> gainGradient; ///< only while it is being learned
    MatrixSpan<T> shiftGradient;

    bool exists() const { return !gain.empty(); }
    bool centres() const { return !shift.empty(); }
    /// The mean, and the variance about it, which divides by the width.
    std::pair<double, double> spreadOf(std::span<const T> row) const;
};

/// The norm must last as long as the tape's operations.
template <class T>
Variable<T> normed(Tape<T>& tape, const LayerNorm<T>& norm, Variable<T> x);

} // namespace attnlab
