#pragma once

#include "core/base/matrix.h"

#include <string>

namespace attnlab {

/// In the order of Normalizer::Kind.
inline const std::vector<std::string> normalizerNames{"softmax", "sparsemax", "hard", "monotonic"};

struct Normalizer {
    enum class Kind { Softmax, Sparsemax, Hard, Monotonic };

    Kind kind = Kind::Softmax;
    double temperature = 1;

    bool usesTemperature() const { return kind == Kind::Softmax || kind == Kind::Sparsemax; }
    /// Whether a visible key's weight can be exactly 0.
    bool sparse() const { return kind != Kind::Softmax; }
    const std::string& name() const { return normalizerNames[static_cast<int>(kind)]; }
    void check() const;
    bool operator==(const Normalizer&) const = default;
};

/// Turns each row of scores into weights, in place. −∞ marks a blocked key, which gets exactly 0.
/// `previous` is the row of weights before the first, for monotonic; empty means 1 on the first key.
template <class T>
void normalize(const Normalizer& normalizer, MatrixSpan<T> rows, std::span<const T> previous = {});

/// Adds to the gradient of the scores, given the weights and theirs. Blocked keys get 0. Only for softmax and
/// sparsemax.
template <class T>
void normalizeBackward(const Normalizer& normalizer, ConstSpan<T> weights, ConstSpan<T> dWeights,
                       MatrixSpan<T> dScores);

/// The same for one row of monotonic attention, whose scores are −∞ where blocked. Returns the gradient of `previous`.
std::vector<double> monotonicBackward(std::span<const double> scores, std::span<const double> previous,
                                      std::span<const double> dWeights, std::span<double> dScores);

/// Sparsemax's τ for z = (e − max e)/T: the weights are max(z − τ, 0).
double sparsemaxThreshold(std::vector<double> z);

} // namespace attnlab
