#pragma once

#include "core/scene/comparison.h"
#include "ui/figures/moment.h"

#include <QObject>
#include <QThreadPool>

#include <future>

namespace attnlab {

/// The open scene, its history and its trace. Every change to the scene goes through edit().
class Document : public QObject {
    Q_OBJECT

public:
    enum class Change { Opened, Edited, Dragged };
    using Edit = std::function<void(Scene&)>;

    explicit Document(Environment environment = {});
    ~Document() override;

    /// With the latest edit, even if its trace is still being computed.
    const Scene& scene() const { return *(m_job ? m_job->entry : m_history[m_current]).scene; }
    const Environment& environment() const { return m_environment; }
    /// Null while there is a problem.
    const std::shared_ptr<const Trace>& trace() const { return m_outcome.trace; }
    const Problem& problem() const { return m_outcome.problem; }
    const QString& path() const { return m_path; }
    bool isModified() const { return !m_saved || (&scene() != m_saved.get() && scene() != *m_saved); }
    bool isBusy() const { return m_job.has_value(); }
    const CompareWith& compareWith() const { return m_compareWith; }
    /// Null unless the scene is compared with something.
    const std::shared_ptr<const Comparison>& comparison() const { return m_outcome.comparison; }

    /// Throws Error, and keeps the open scene, if the new one cannot be evaluated.
    /// `keepWaiting` is called now and then meanwhile; if it returns false, this throws Cancelled.
    void open(Scene scene, const QString& path = {}, const std::function<bool()>& keepWaiting = {});
    /// Never refuses: a scene that cannot be evaluated is open with a problem.
    void openAnyway(Scene scene, CompareWith with, const QString& path = {});
    /// The open scene differs from its file, as after a restore.
    void markUnsaved();
    /// Throws Error, and keeps the old file, if it cannot be written.
    void save(const QString& path);

    /// A refused edit changes nothing and emits refused(). Edits of one gesture are one step of undo.
    bool edit(const QString& name, const Edit& change, int gesture = 0);
    int newGesture() { return ++m_lastGesture; }
    void cancelGesture(int gesture);

    /// The scene as it is now becomes A, and later edits make B. Or the comparison ends.
    void setPinned(bool pinned);
    void setAllScores(bool all);
    void setCompareWith(CompareWith with);

    /// Empty if there is nothing to undo or redo.
    QString undoName() const;
    QString redoName() const;
    void undo();
    void redo();

    /// Gives up an edit that is still being computed.
    void cancel();
    /// Waits for the trace of the latest edit.
    void settle();
    void whenReady(QObject* /*context*/, const std::function<void()>& then)
    {
        settle();
        then();
    }

signals:
    void evaluated(attnlab::Document::Change change);
    void refused(const QString& message);
    /// The path, the history or isBusy() changed.
    void stateChanged();

private:
    struct Entry {
        std::shared_ptr<const Scene> scene;
        QString name;
        int gesture = 0;
    };
    struct Outcome {
        std::shared_ptr<const Trace> trace;
        Problem problem;
        std::shared_ptr<const Comparison> comparison;
    };
    struct Job {
        Entry entry;
        bool isNew = false; ///< it joins the history if it succeeds
        std::stop_source stop;
        std::future<Outcome> outcome;
    };

    static Outcome outcomeOf(const Scene& scene, const CompareWith& with, const Environment& environment);
    void adopt(Scene scene, const QString& path, CompareWith with, Outcome outcome);
    bool start(Entry entry, bool isNew);
    bool finish();
    void dropJob();
    void remember(Entry entry);

    Environment m_environment;
    std::vector<Entry> m_history;
    int m_current = 0;
    std::shared_ptr<const Scene> m_saved;
    QString m_path;
    CompareWith m_compareWith;
    Outcome m_outcome;
    std::optional<Job> m_job;
    int m_lastGesture = 0;
    QThreadPool m_workers;
};

} // namespace attnlab
