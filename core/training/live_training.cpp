#include "core/training/live_training.h"

#include <bit>
#include <cmath>

namespace attnlab {
namespace {

constexpr std::chrono::milliseconds snapshotInterval{100};
constexpr std::chrono::milliseconds qualityInterval{1500};
constexpr int mostSnapshots = 64;

} // namespace

LiveTraining::LiveTraining(Setup setup)
    : m_thread([this, setup = std::move(setup)](const std::stop_token& stop) { work(setup, stop); })
{
}

void LiveTraining::setRunning(bool running)
{
    const std::scoped_lock lock(m_mutex);
    m_running = running;
    m_wake.notify_one();
}

void LiveTraining::stepOnce()
{
    const std::scoped_lock lock(m_mutex);
    m_running = false;
    ++m_stepsAsked;
    m_wake.notify_one();
}

LiveTraining::Progress LiveTraining::progress() const
{
    const std::scoped_lock lock(m_mutex);
    Progress progress = m_progress;
    progress.busy = !progress.finished && (progress.busy || m_running || m_stepsAsked > 0);
    return progress;
}

void LiveTraining::work(const Setup& setup, const std::stop_token& stop)
{
    std::string failure;
    try {
        train(setup, stop);
    } catch (const Cancelled&) {
        return;
    } catch (const std::exception& error) {
        failure = error.what();
    }
    const std::scoped_lock lock(m_mutex);
    m_progress.failure = failure;
    m_progress.finished = true;
}

void LiveTraining::train(const Setup& setup, const std::stop_token& stop)
{
    using Clock = std::chrono::steady_clock;
    for (const TranslatorRecipe& recipe : setup.recipes)
        m_trainers.push_back(std::make_unique<TranslatorTrainer>(recipe, setup.pairs));
    takeSnapshot(setup, true, stop);
    Clock::time_point shown = Clock::now();
    Clock::time_point measured = shown;
    bool stale = false; // steps were taken since the last full snapshot

    while (!m_trainers.front()->finished()) {
        std::unique_lock lock(m_mutex);
        const auto asked = [this] { return m_running || m_stepsAsked > 0; };
        if (!asked() && std::exchange(stale, false)) {
            lock.unlock();
            takeSnapshot(setup, true, stop);
            continue;
        }
        m_progress.busy = false;
        if (!m_wake.wait(lock, stop, asked) || stop.stop_requested())
            throw Cancelled();
        m_progress.busy = stale = true;
        m_stepsAsked = std::max(m_stepsAsked - 1, 0);
        lock.unlock();

        std::vector<double> losses;
        losses.reserve(m_trainers.size());
        for (const auto& trainer : m_trainers)
            losses.push_back(trainer->step().loss);
        lock.lock();
        for (std::size_t i = 0; i < losses.size(); ++i)
            m_progress.losses[i].push_back(losses[i]);
        lock.unlock();

        // The first steps change the picture most, so each doubling of the count is kept too.
        const auto done = static_cast<unsigned>(m_trainers.front()->stepsDone());
        if (Clock::now() - shown > snapshotInterval || std::has_single_bit(done)) {
            const bool measure = Clock::now() - measured > qualityInterval;
            takeSnapshot(setup, measure, stop);
            shown = Clock::now();
            measured = measure ? shown : measured;
        }
    }
    takeSnapshot(setup, true, stop);
}

void LiveTraining::takeSnapshot(const Setup& setup, bool measure, const std::stop_token& stop)
{
    Snapshot snapshot{m_trainers.front()->stepsDone()};
    m_quality.resize(m_trainers.size());
    for (std::size_t i = 0; i < m_trainers.size(); ++i) {
        snapshot.models.push_back(m_trainers[i]->snapshot());
        if (measure)
            m_quality[i] = qualityByLength(*snapshot.models[i], setup.testPairs, stop);
    }
    snapshot.quality = m_quality;

    const std::scoped_lock lock(m_mutex);
    m_progress.totalSteps = m_trainers.front()->totalSteps();
    m_progress.losses.resize(m_trainers.size());
    std::vector<Snapshot>& kept = m_progress.snapshots;
    if (!kept.empty() && kept.back().step == snapshot.step)
        kept.pop_back();
    kept.push_back(std::move(snapshot));
    if (sizeOf(kept) <= mostSnapshots)
        return;
    // Drop the one whose neighbours are closest, measuring in √step so that early moments stay dense.
    const auto gapAround = [&](int i) { return std::sqrt(kept[i + 1].step) - std::sqrt(kept[i - 1].step); };
    int spare = 1;
    for (int i = 2; i + 1 < sizeOf(kept); ++i)
        spare = gapAround(i) < gapAround(spare) ? i : spare;
    kept.erase(kept.begin() + spare);
}

} // namespace attnlab
