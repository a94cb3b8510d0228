#include "core/training/adam.h"

#include "core/kernels/kernels.h"

#include <cmath>

namespace attnlab {

Adam::Adam(WeightShapes weightShapes) : shapes(std::move(weightShapes))
{
    for (const WeightShape& shape : shapes)
        means[shape.name] = squares[shape.name] = FloatMatrix(shape.rows, shape.cols);
}

void Adam::update(const Weights& weights, const Weights& gradients, double gradientFactor, double learningRate,
                  double weightDecay, int step, Weights& updated)
{
    constexpr double meanDecay = 0.9;
    constexpr double squareDecay = 0.99;
    const double correction = std::sqrt(1 - std::pow(squareDecay, step)) / (1 - std::pow(meanDecay, step));
    for (const WeightShape& shape : shapes) {
        const double rate = learningRate * shape.pace;
        const std::string& name = shape.name;
        kernels<float>().adam({gradientFactor, meanDecay, squareDecay, rate * correction, 1 - rate * weightDecay},
                              weights.at(name), gradients.at(name), means.at(name).span(), squares.at(name).span(),
                              updated.at(name).span());
    }
}

} // namespace attnlab
