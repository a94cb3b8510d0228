#include "core/files/replace_file.h"
#include "core/training/trainer.h"

#include <chrono>

namespace attnlab {

std::filesystem::path checkpointPath(const std::filesystem::path& model)
{
    return std::filesystem::path(model) += ".checkpoint";
}

bool trainToFile(Trainer& trainer, const std::filesystem::path& model,
                 const std::function<bool(const TrainingProgress&)>& carryOn, double checkpointSeconds)
{
    requireReplaceable(model);
    requireReplaceable(checkpointPath(model));
    const auto saveBoth = [&] {
        replaceFile(checkpointPath(model), trainer.checkpointBytes());
        replaceFile(model, trainer.modelBytes());
    };
    const auto started = std::chrono::steady_clock::now();
    double checkpointedAt = 0;
    TrainingProgress progress{.totalSteps = trainer.totalSteps()};
    for (int done = 1; !trainer.finished(); ++done) {
        try {
            constexpr int batchesInMean = 30;
            progress.loss += (trainer.step().loss - progress.loss) / std::min(done, batchesInMean);
        } catch (const Diverged&) {
            saveBoth();
            throw;
        }
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
        progress.step = trainer.stepsDone();
        progress.epoch = (progress.step - 1) / trainer.stepsPerEpoch() + 1;
        progress.secondsLeft = seconds / done * (progress.totalSteps - progress.step);
        progress.endsEpoch = progress.step % trainer.stepsPerEpoch() == 0;
        progress.validation = progress.endsEpoch ? trainer.validationLoss() : std::nullopt;
        if (!carryOn(progress) && !trainer.finished()) {
            saveBoth();
            return false;
        }
        if (seconds - checkpointedAt >= checkpointSeconds) {
            replaceFile(checkpointPath(model), trainer.checkpointBytes());
            checkpointedAt = seconds;
        }
    }
    replaceFile(model, trainer.modelBytes());
    std::error_code ignored;
    std::filesystem::remove(checkpointPath(model), ignored);
    return true;
}

} // namespace attnlab
