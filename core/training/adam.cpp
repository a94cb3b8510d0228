#include "core/training/adam.h"

#include "core/kernels/kernels.h"

#include <cmath>

namespace attnlab {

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
