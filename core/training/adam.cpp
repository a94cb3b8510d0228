#include "core/training/adam.h"

#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"

#include <cmath>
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

Adam::Adam(WeightShapes weightShapes) : shapes(std::move(weightShapes))
{
    for (const WeightShape& shape : shapes)
        means[shape.name] = squares[shape.name] = FloatMatrix(shape.rows, shape.cols);
}

void Adam::update(const Slice& slice, const Weights& weights, const Weights& gradients, double gradientFactor,
                  double learningRate, double weightDecay, int step, Weights& updated)
{
    constexpr double meanDecay = 0.9;
    constexpr double squareDecay = 0.99;
    const double correction = std::sqrt(1 - std::pow(squareDecay, step)) / (1 - std::pow(meanDecay, step));
    const double rate = learningRate * slice.shape.pace;
    kernels<float>().adam({gradientFactor, meanDecay, squareDecay, rate * correction, 1 - rate * weightDecay},
                          slice.of(weights), slice.of(gradients), slice.of(means), slice.of(squares),
                          slice.of(updated));
}

} // namespace attnlab
