#include "core/training/slices.h"

#include "core/kernels/tasks.h"

#include <numeric>

namespace attnlab {

double sumOverSlices(const WeightShapes& shapes, int threads, const std::function<double(const Slice&)>& work)
{
    constexpr int numbersPerSlice = 1 << 15;
    std::vector<Slice> slices;
    for (const WeightShape& shape : shapes)
        for (int first = 0, rows = numbersPerSlice / shape.cols + 1; first < shape.rows; first += rows)
            slices.push_back({shape, first, std::min(rows, shape.rows - first)});
    std::vector<double> terms(slices.size());
    forEachTask(threads, true, [&](int task) {
        for (int i = task; i < sizeOf(slices); i += threads)
            terms[i] = work(slices[i]);
    });
    return std::accumulate(terms.begin(), terms.end(), 0.0);
}

} // namespace attnlab
