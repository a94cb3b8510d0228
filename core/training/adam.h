#pragma once

#include "core/models/operations/weights.h"

#include <functional>

namespace attnlab {

/// Some rows of one of a network's matrices.
struct Slice {
    const WeightShape& shape;
    int first;
    int count;

    template <class AnyWeights>
    auto of(AnyWeights& weights) const
    {
        return weights.at(shape.name).span().middleRows(first, count);
    }
};

/// Σ work(slice) over all of a network's numbers, shared among threads. The slices and the order of the sum do not
/// depend on their number.
double sumOverSlices(const WeightShapes& shapes, int threads, const std::function<double(const Slice&)>& work);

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
