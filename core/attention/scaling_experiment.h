#pragma once

#include "core/base/matrix.h"

namespace attnlab {

/// What softmax does to the dot products of random vectors of one width.
struct Saturation {
    double largestWeight = 0; ///< the mean over the trials
    double entropy = 0;       ///< likewise, in bits
    double scoreDeviation = 0;
    Matrix firstWeights; ///< of the first trial
};

struct ScalingPoint {
    int width = 0;
    Saturation unscaled;
    Saturation scaled; ///< divided by √d
};

constexpr int scalingKeys = 8;
constexpr int scalingTrials = 200;

/// One point for each width from 2 to 512, in half octaves. Every element is standard normal, and a wider trial
/// extends the vectors of a narrower one.
std::vector<ScalingPoint> scalingExperiment(std::uint64_t seed);

} // namespace attnlab
