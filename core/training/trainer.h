#pragma once

#include "core/base/error.h"
#include "core/files/safetensors.h"
#include "core/training/adam.h"
#include "core/training/loss.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

namespace attnlab {

/// How to descend. The defaults are those of the bundled translators.
struct Schedule {
    int epochs = 6;
    int batchSize = 96;
    double learningRate = 4e-3; ///< the peak: it rises linearly to this, then falls linearly to 0
    double warmUp = 0.04;       ///< the share of the steps spent rising
    double clipNorm = 1;        ///< a longer gradient is scaled down to this length
    double weightDecay = 0.05;
    double labelSmoothing = 0.1;
    double dropout = 0;
    /// Above 0, the gradient is taken after moving the embeddings this far in the direction that raises the batch's
    /// loss most (after Miyato et al. 2017). That resists overfitting, and doubles the work.
    double adversarialStep = 0;
    double validationShare = 0.005; ///< the share of the examples that is held out
    std::uint64_t seed = 1;
    int threads = 0; ///< 0 for as many as OpenMP offers; changes the result only by rounding

    void validate() const;
};

struct StepReport {
    int step = 0;    ///< the number of batches done, this one included
    double loss = 0; ///< cross-entropy per prediction on this batch, before the update
    double gradientNorm = 0;
    double learningRate = 0;
};

/// Training cannot go on. The trainer holds the last weights that gave a finite loss.
class Diverged : public Error {
public:
    using Error::Error;
};

/// Trains a network one batch at a time. Use it from one thread at a time; to start again, make a new one.
class Trainer {
public:
    virtual ~Trainer() = default;
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    /// Learns from one batch. Call it only while !finished(). Throws Diverged.
    StepReport step();

    int stepsDone() const { return m_stepsDone; }
    int stepsPerEpoch() const { return (sizeOf(m_training) + m_schedule.batchSize - 1) / m_schedule.batchSize; }
    int totalSteps() const { return stepsPerEpoch() * m_schedule.epochs; }
    bool finished() const { return m_diverged || m_stepsDone >= totalSteps(); }

    /// The training examples as an epoch takes them, and the stretch of such an order that a step takes.
    std::vector<int> orderOfEpoch(int epoch) const;
    std::span<const int> batchOf(std::span<const int> order, int step) const;

    /// Over the held-out examples; nothing when the data is too small to spare any.
    std::optional<Loss> validationLoss();

    /// The model as it stands, as a float16 safetensors file.
    std::string modelBytes() const { return encodeSafetensors(modelFile(), Precision::Half); }
    /// The model in float32 with the optimizer's state. It loads as a model too.
    std::string checkpointBytes() const;
    /// Goes on from a checkpoint. Refuses one from other data or another design.
    void resume(std::string_view checkpoint);

protected:
    explicit Trainer(const Schedule& schedule);

    /// The subclass's constructor calls this once. `fingerprints` has a hash of each example's input:
    /// examples with the same input are held out together, or not at all.
    void begin(WeightShapes shapes, const std::vector<std::uint64_t>& fingerprints);
    const Weights& weights() const { return m_weights; }
    /// Replaces the random first values of one matrix.
    void startFrom(const std::string& name, const FloatMatrix& values)
    {
        m_previousWeights.at(name) = m_weights.at(name) = values;
    }

    /// Called from several threads at once, each with its own tape.
    virtual Loss loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const = 0;
    virtual TensorFile modelFile() const = 0;

private:
    /// Leaves the gradient, if it is asked for, on the first tape, and its length in m_gradientLength.
    Loss batchLoss(std::span<const int> examples, const LossOptions& options);
    /// Replaces the gradient on the first tape by the one at the moved embeddings.
    void takeAdversarialGradient(std::span<const int> examples, const LossOptions& options);
    double learningRateAt(int step) const;
    [[noreturn]] void diverge(std::string_view cause);

    Schedule m_schedule;
    Weights m_weights;
    Weights m_previousWeights; ///< from before the last update
    Adam m_adam{{}};
    std::vector<Tape<float>> m_tapes; ///< one for each thread
    double m_gradientLength = 0;
    std::vector<int> m_training;
    std::vector<int> m_heldOut;
    std::vector<int> m_order; ///< m_training, shuffled for m_orderEpoch
    int m_orderEpoch = -1;
    std::uint64_t m_dataFingerprint = 0;
    int m_stepsDone = 0;
    bool m_diverged = false;
};

/// Extends a hash (FNV-1a) by some numbers.
std::uint64_t fingerprintOf(std::span<const int> numbers, std::uint64_t hash = 0xcbf29ce484222325ULL);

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
