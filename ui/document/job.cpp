#include "ui/document/job.h"

#include "core/base/error.h"

#include <QCoreApplication>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace attnlab {
namespace {

/// Half a frame.
constexpr Job::Patience sliceTime{8};

/// Runs one slice. At the end it gives the cause of the failure, which is null if there was none.
std::optional<QString> runSlice(Work<>& work)
{
    try {
        if (work.advance())
            return std::nullopt;
        work.finish();
        return QString();
    } catch (const std::bad_alloc&) {
        return "there is not enough memory for it";
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace

/// What a job shares with the thread that works for it.
struct Job::Lane {
    std::mutex mutex; ///< guards the rest
    std::condition_variable ended;
    Job* job = nullptr;
    int request = 0;            ///< the number of the latest
    std::optional<Work<>> work; ///< of the latest request, unless a thread has taken it
    Progress progress;
    std::optional<QString> end; ///< as runSlice() gives it
    bool served = false;        ///< a thread has the lane, or is about to

    /// A piece of work stays on one thread, since Qt's fonts belong to theirs.
    void serve()
    {
        std::unique_lock lock(mutex);
        while (work) {
            std::optional<Work<>> taken = std::exchange(work, std::nullopt);
            for (const int number = request; number == request && !end;) {
                lock.unlock();
                const std::optional<QString> reached = runSlice(*taken);
                lock.lock();
                if (number == request)
                    std::tie(progress, end) = std::pair(taken->progress(), reached);
            }
            if (end) {
                QCoreApplication::postEvent(job, new QEvent(QEvent::User));
                ended.notify_one();
            }
            lock.unlock();
            taken.reset();
            lock.lock();
        }
        served = false;
    }
};

/// As many threads as there have been busy lanes at one time. They end with the application.
class Job::Workers {
public:
    static void serve(std::shared_ptr<Lane> lane)
    {
        static std::optional<Workers> workers;
        if (!workers) {
            workers.emplace();
            qAddPostRoutine([] { workers.reset(); });
        }
        const std::scoped_lock lock(workers->m_mutex);
        workers->m_waiting.push_back(std::move(lane));
        if (workers->m_waiting.size() > workers->m_idle)
            workers->m_threads.emplace_back(&Workers::run, &*workers);
        workers->m_wake.notify_one();
    }

    ~Workers()
    {
        std::unique_lock lock(m_mutex);
        m_ending = true;
        m_wake.notify_all();
        lock.unlock();
        for (std::thread& thread : m_threads)
            thread.join();
    }

private:
    void run()
    {
        for (std::unique_lock lock(m_mutex);; lock.lock()) {
            ++m_idle;
            m_wake.wait(lock, [this] { return m_ending || !m_waiting.empty(); });
            --m_idle;
            if (m_waiting.empty())
                return;
            const std::shared_ptr<Lane> lane = std::move(m_waiting.front());
            m_waiting.pop_front();
            lock.unlock();
            lane->serve();
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<std::shared_ptr<Lane>> m_waiting;
    std::size_t m_idle = 0;
    bool m_ending = false;
    std::vector<std::thread> m_threads;
};

JobSettings& jobSettings()
{
    static JobSettings settings;
    return settings;
}

Job::Job() : m_lane(std::make_shared<Lane>())
{
    m_lane->job = this;
}

Job::~Job()
{
    replace(std::nullopt); // with no request left, no thread tells this job anything
}

Progress Job::progress() const
{
    const std::scoped_lock lock(m_lane->mutex);
    return m_lane->progress;
}

void Job::cancel()
{
    replace(std::nullopt);
    m_failed = nullptr;
    if (std::exchange(m_done, nullptr))
        emit busyChanged();
}

void Job::replace(std::optional<Work<>> work)
{
    m_betweenFrames.stop();
    const std::scoped_lock lock(m_lane->mutex);
    ++m_lane->request;
    std::swap(m_lane->work, work);
    m_lane->progress = {};
    m_lane->end.reset();
    if (m_lane->work && jobSettings().threads && !std::exchange(m_lane->served, true))
        Workers::serve(m_lane);
}

void Job::submit(Work<> work, std::function<void()> done, Failed failed, Patience patience)
{
    replace(std::move(work));
    m_done = std::move(done);
    m_failed = std::move(failed);
    patience *= jobSettings().patienceFactor;
    if (jobSettings().threads) {
        std::unique_lock lock(m_lane->mutex);
        m_lane->ended.wait_for(lock, patience, [this] { return m_lane->end.has_value(); });
    } else {
        m_betweenFrames.start(0, this);
        runSlices(patience);
    }
    if (patience.count() == 0 || !deliver())
        emit busyChanged();
}

void Job::runSlices(Patience time)
{
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point until = Clock::now() + time; !m_lane->end && Clock::now() < until;) {
        m_lane->end = runSlice(*m_lane->work);
        m_lane->progress = m_lane->work->progress();
    }
}

void Job::timerEvent(QTimerEvent* /*event*/)
{
    runSlices(sliceTime);
    deliver();
}

void Job::customEvent(QEvent* /*event*/)
{
    deliver();
}

bool Job::deliver()
{
    std::unique_lock lock(m_lane->mutex);
    const std::optional<QString> end = m_lane->end;
    lock.unlock();
    if (!end)
        return false;
    // They are copied, since either may start the next request.
    const std::function<void()> done = m_done;
    const Failed failed = m_failed;
    cancel();
    try {
        end->isNull() ? done() : failed(*end);
    } catch (const Error& error) {
        failed(error.what());
    }
    return true;
}

} // namespace attnlab
