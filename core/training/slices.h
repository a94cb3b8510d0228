#pragma once

#include "core/models/weights.h"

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

} // namespace attnlab
