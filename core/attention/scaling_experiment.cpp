#include "core/attention/scaling_experiment.h"

#include "core/attention/attention.h"
#include "core/base/random.h"

namespace attnlab {
namespace {

constexpr int widestVector = 512;

void addTrial(Saturation& sums, const char* score, MatrixSpan<const double> vectors)
{
    const MatrixSpan<const double> keys = vectors.middleRows(1, scalingKeys);
    const Attended<double> result =
        Attention<double>({{score}}, keys.cols, keys, keys).attend(vectors.middleRows(0, 1));
    sums.largestWeight += result.weights(0, argMax(result.weights.values())) / scalingTrials;
    for (int key = 0; key < scalingKeys; ++key) {
        const double weight = result.weights(0, key);
        sums.entropy -= weight > 0 ? weight * std::log2(weight) / scalingTrials : 0;
        sums.scoreDeviation =
            std::hypot(sums.scoreDeviation, result.scores(0, key) / std::sqrt(scalingTrials * scalingKeys));
    }
    if (sums.firstWeights.empty())
        sums.firstWeights = result.weights;
}

} // namespace

std::vector<ScalingPoint> scalingExperiment(std::uint64_t seed)
{
    std::vector<ScalingPoint> points;
    for (int width = 2; width <= widestVector; width *= 2) {
        points.push_back({width});
        if (width < widestVector)
            points.push_back({width * 3 / 2});
    }
    Random random(seed);
    Matrix vectors(1 + scalingKeys, widestVector);
    for (int trial = 0; trial < scalingTrials; ++trial) {
        for (double& value : vectors.values())
            value = random.normal();
        for (ScalingPoint& point : points) {
            addTrial(point.unscaled, "dot", vectors.span().middleCols(0, point.width));
            addTrial(point.scaled, "scaled-dot", vectors.span().middleCols(0, point.width));
        }
    }
    return points;
}

} // namespace attnlab
