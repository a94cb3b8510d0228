#pragma once

#include "core/base/matrix.h"

#include <string>

namespace attnlab {

struct Normalizer {
    enum class Kind { Softmax, Sparsemax, Hard, Monotonic };

    Kind kind = Kind::Softmax;
    double temperature = 1;

    bool usesTemperature() const { return kind == Kind::Softmax || kind == Kind::Sparsemax; }
    const std::string& name() const;
    bool operator==(const Normalizer&) const = default;
};

/// In the order of Normalizer::Kind.
const std::vector<std::string>& normalizerNames();

/// Turns each row of scores into weights, in place. −∞ marks a blocked key, which gets exactly 0.
/// `previous` is the row of weights before the first, for monotonic; empty means 1 on the first key.
template <class T>
void normalize(const Normalizer& normalizer, MatrixSpan<T> rows, std::span<const T> previous = {});

/// Sparsemax's τ for z = (e − max e)/T: the weights are max(z − τ, 0).
double sparsemaxThreshold(std::vector<double> z);

} // namespace attnlab
