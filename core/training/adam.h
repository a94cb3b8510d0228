#pragma once

#include "core/training/slices.h"

namespace attnlab {

/// Adam with decoupled weight decay.
struct Adam {
    WeightShapes shapes;
    Weights means;   ///< running means of the gradient
    Weights squares; ///< and of its square

    explicit Adam(WeightShapes weightShapes);

    /// Writes a slice of the weights after update number `step`, counted from 1, into `updated`, which has their
    /// shapes.
    void update(const Slice& slice, const Weights& weights, const Weights& gradients, double gradientFactor,
                double learningRate, double weightDecay, int step, Weights& updated);
};

} // namespace attnlab
