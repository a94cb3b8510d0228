#pragma once

#include "core/training/quality.h"
#include "core/training/translator_trainer.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace attnlab {

/// One or more translators learning the same pairs in step, on a thread of their own, while someone watches.
class LiveTraining {
public:
    struct Setup {
        std::vector<TranslatorRecipe> recipes; ///< with equal schedules
        std::vector<SentencePair> pairs;
        std::vector<SentencePair> testPairs;
    };
    /// Every racer after one step. Earlier ones are kept at intervals that widen as training goes on.
    struct Snapshot {
        int step = 0;
        std::vector<std::shared_ptr<const Translator>> models;
        std::vector<std::vector<LengthQuality>> quality; ///< as last measured, which is done less often
    };
    struct Progress {
        std::vector<Snapshot> snapshots;
        std::vector<std::vector<double>> losses; ///< for each racer and step
        int totalSteps = 0;
        bool busy = true; ///< preparing, running, or finishing a snapshot
        bool finished = false;
        std::string failure;
    };

    /// Starts paused, after preparing the vocabularies.
    explicit LiveTraining(Setup setup);

    void setRunning(bool running);
    void stepOnce();
    Progress progress() const;

private:
    void work(const Setup& setup, const std::stop_token& stop);
    void train(const Setup& setup, const std::stop_token& stop);
    void takeSnapshot(const Setup& setup, bool measure, const std::stop_token& stop);

    mutable std::mutex m_mutex; ///< guards the next three
    Progress m_progress;
    bool m_running = false;
    int m_stepsAsked = 0;
    std::condition_variable_any m_wake;
    std::vector<std::unique_ptr<TranslatorTrainer>> m_trainers;
    std::vector<std::vector<LengthQuality>> m_quality;
    std::jthread m_thread; ///< last, so that it stops first
};

} // namespace attnlab
