#pragma once

#include "core/training/trainer.h"

#include <filesystem>
#include <functional>

namespace attnlab {

struct TrainingProgress {
    int step = 0;
    int totalSteps = 0;
    int epoch = 0;   ///< counted from 1
    double loss = 0; ///< a running mean over the last few dozen batches
    double secondsLeft = 0;
    bool endsEpoch = false;
    std::optional<Loss> validation; ///< only at the end of an epoch
};

/// Where trainToFile keeps the state to resume from: MODEL.checkpoint.
std::filesystem::path checkpointPath(const std::filesystem::path& model);

/// Trains to the end, saves the model, removes the checkpoint and returns true. `carryOn` hears of every step;
/// if it answers false, the model so far and a checkpoint are saved and the result is false. Both are also saved
/// before Diverged is passed on, and a checkpoint alone every `checkpointSeconds`.
bool trainToFile(Trainer& trainer, const std::filesystem::path& model,
                 const std::function<bool(const TrainingProgress&)>& carryOn, double checkpointSeconds = 60);

} // namespace attnlab
