#pragma once

#include "core/models/weights.h"

#include <numeric>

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
/// depend on their number. `work` must not throw.
template <class Work>
double sumOverSlices(const WeightShapes& shapes, int threads, const Work& work)
{
    constexpr int numbersPerSlice = 1 << 15;
    std::vector<Slice> slices;
    for (const WeightShape& shape : shapes)
        for (int first = 0, rows = numbersPerSlice / shape.cols + 1; first < shape.rows; first += rows)
            slices.push_back({shape, first, std::min(rows, shape.rows - first)});
    std::vector<double> terms(slices.size());
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int i = 0; i < sizeOf(slices); ++i)
        terms[i] = work(slices[i]);
    return std::accumulate(terms.begin(), terms.end(), 0.0);
}

} // namespace attnlab
