#pragma once

#include "core/attention/notation.h"

#include <algorithm>
#include <cmath>

namespace attnlab {

/// αⱼ = exp(eⱼ/T) / Σₖ exp(eₖ/T), in place. A blocked key has the score −∞, and so the weight 0.
/// Subtracting the largest score changes no weight, and keeps exp from overflowing.
inline void softmax(std::span<double> e, double temperature)
{
    const double largest = std::ranges::max(e);
    if (std::isinf(largest)) { // every key is blocked
        std::ranges::fill(e, 0);
        return;
    }
    double sum = 0;
    for (double& value : e)
        sum += value = std::exp((value - largest) / temperature);
    for (double& value : e)
        value /= sum;
}

/// de = α ⊙ (dα − α·dα) / T
template <class T>
void softmaxBackward(const In<T>& weights, const In<T>& dWeights, Out<T> dScores, T temperature)
{
    for (int i = 0; i < weights.rows(); ++i) {
        const T mean = weights.row(i).dot(dWeights.row(i));
        dScores.row(i).array() += weights.row(i).array() * (dWeights.row(i).array() - mean) / temperature;
    }
}

} // namespace attnlab
