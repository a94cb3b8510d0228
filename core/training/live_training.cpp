#include "core/training/live_training.h"

#include <bit>
#include <cmath>

namespace attnlab {
namespace {

constexpr std::chrono::milliseconds snapshotInterval{100};
constexpr std::chrono::milliseconds qualityInterval{1500};
constexpr int mostSnapshots = 64;

/// The one whose neighbours are closest, measuring in √step so that early moments stay dense.
void dropOneSnapshot(std::vector<LiveTraining::Snapshot>& kept)
{
    const auto gapAround = [&](int i) { return std::sqrt(kept[i + 1].step) - std::sqrt(kept[i - 1].step); };
    int spare = 1;
    for (int i = 2; i + 1 < sizeOf(kept); ++i)
        spare = gapAround(i) < gapAround(spare) ? i : spare;
    kept.erase(kept.begin() + spare);
}

} // namespace

Work<LiveTraining::History> LiveTraining::run(int steps)
{
    try {
        if (!m_history.finished)
            co_await train(steps);
    } catch (const std::exception& error) {
        m_history.failure = error.what();
        m_history.finished = true;
    }
    co_return m_history;
}

Work<> LiveTraining::train(int steps)
{
    if (m_trainers.empty()) {
        const ParallelCorpus corpus = co_await prepareCorpus(m_setup.pairs, m_setup.recipes.front().corpus);
        for (const TranslatorRecipe& recipe : m_setup.recipes)
            m_trainers.push_back(std::make_unique<TranslatorTrainer>(recipe, corpus));
        m_history.totalSteps = m_trainers.front()->totalSteps();
        m_history.losses.resize(m_trainers.size());
    }
    if (m_history.snapshots.empty())
        co_await takeSnapshot(true);

    const Trainer& first = *m_trainers.front();
    const Clock::time_point start = Clock::now();
    for (bool due = false; steps > 0 && !due && !first.finished(); --steps) {
        co_yield Progress{first.stepsDone(), first.totalSteps()};
        for (std::size_t i = 0; i < m_trainers.size(); ++i)
            m_history.losses[i].push_back(m_trainers[i]->step().loss);
        // The first steps change the picture most, so each doubling of the count is kept too.
        due = Clock::now() - start > snapshotInterval || std::has_single_bit(static_cast<unsigned>(first.stepsDone()));
    }
    if (m_measuredStep < first.stepsDone())
        co_await takeSnapshot(steps == 0 || first.finished() || Clock::now() - m_measuredAt > qualityInterval);
    m_history.finished = first.finished();
}

Work<> LiveTraining::takeSnapshot(bool measure)
{
    std::vector<Snapshot>& kept = m_history.snapshots;
    Snapshot snapshot{m_trainers.front()->stepsDone()};
    for (const auto& trainer : m_trainers)
        snapshot.models.push_back(trainer->snapshot());
    if (measure) {
        for (const auto& model : snapshot.models)
            snapshot.quality.push_back(co_await qualityByLength(*model, m_setup.testPairs));
        m_measuredStep = snapshot.step;
        m_measuredAt = Clock::now();
    } else {
        snapshot.quality = kept.back().quality;
    }

    if (!kept.empty() && kept.back().step == snapshot.step)
        kept.pop_back();
    kept.push_back(std::move(snapshot));
    if (sizeOf(kept) > mostSnapshots)
        dropOneSnapshot(kept);
}

} // namespace attnlab
