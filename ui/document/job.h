#pragma once

#include "core/base/work.h"

#include <QBasicTimer>
#include <QObject>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

namespace attnlab {

struct JobSettings {
    /// Without threads, work runs in slices between frames. ATTNLAB_JOBS=slices asks for that.
    bool threads = QT_CONFIG(thread) && qgetenv("ATTNLAB_JOBS") != "slices";
    /// Multiplies every patience. At 0 all results come through the event loop.
    int patienceFactor = 1;
};
JobSettings& jobSettings();

/// Runs slow work for its owner, one piece at a time. A new request cancels the one before, whose result is never
/// delivered, and starts once that one has stopped. Nothing here waits for cancelled work, not even the destructor.
class Job : public QObject {
    Q_OBJECT

public:
    using Failed = std::function<void(const QString& cause)>;
    using Patience = std::chrono::milliseconds;
    /// For an edit, which should show in the same frame.
    static constexpr Patience briefly{25};
    /// For new content, so that a placeholder does not flash.
    static constexpr Patience forABlink{150};

    Job();
    ~Job() override;

    /// `task` returns a Work<T>. It may run on another thread and outlive the job, so it must own all that it uses; its
    /// captures live as long as the work. `done` gets the T on this thread: before this returns, if it comes within
    /// `patience`. `failed` gets the cause if the work throws, or if `done` throws Error.
    template <class Task, class Done>
    void start(Task task, Done done, const Failed& failed, Patience patience = briefly)
    {
        using T = decltype(task().finish());
        const auto result = std::make_shared<std::optional<T>>();
        submit(
            keeping<T>(std::move(task), result), [result, done]() mutable { done(std::move(**result)); }, failed,
            patience);
    }
    void cancel();
    bool isBusy() const { return m_done != nullptr; }
    Progress progress() const;

signals:
    void busyChanged();

protected:
    void customEvent(QEvent* /*event*/) override { deliver(); }
    void timerEvent(QTimerEvent* event) override;

private:
    struct Lane;

    template <class T>
    static Work<> keeping(std::function<Work<T>()> task, std::shared_ptr<std::optional<T>> result)
    {
        result->emplace(co_await task());
    }
    void submit(Work<> work, std::function<void()> done, Failed failed, Patience patience);
    void replace(std::optional<Work<>> work);
    void runSlices(Patience time);
    /// False if the work has not ended.
    bool deliver();

    std::shared_ptr<Lane> m_lane;
    std::function<void()> m_done;
    Failed m_failed;
    QBasicTimer m_betweenFrames;
};

} // namespace attnlab
