#include "ui/document/document.h"

#include "core/files/replace_file.h"
#include "core/formats/scene_file.h"
#include "ui/document/examples.h"

namespace attnlab {
namespace {

/// A trace that comes this soon is shown with its edit; a slower one arrives later, and the window stays live.
constexpr std::chrono::milliseconds patience{25};

/// Snapshots of a large scene are kept to about 256 MB.
std::size_t historyLimit(const Scene& scene)
{
    std::size_t numbers = 1;
    for (const auto& input : scene.inputs)
        numbers += input.second.numbers.values().size();
    return std::clamp<std::size_t>((std::size_t{32} << 20U) / numbers, 10, 1000);
}

} // namespace

Document::Document(Environment environment) : m_environment(std::move(environment))
{
    open(newScene());
}

Document::~Document()
{
    dropJob();
    m_workers.waitForDone();
}

Document::Outcome Document::outcomeOf(const Scene& scene, const CompareWith& with, const Environment& environment)
{
    try {
        Outcome outcome{std::make_shared<const Trace>(evaluate(scene, environment))};
        if (with.any())
            outcome.comparison = std::make_shared<const Comparison>(compare(with, scene, outcome.trace, environment));
        return outcome;
    } catch (const WidthMismatch& mismatch) {
        return {nullptr, {mismatch.what(), WidthMismatch::remedy}};
    } catch (const std::exception& error) {
        return {nullptr, {error.what()}};
    }
}

void Document::open(Scene scene, const QString& path, const std::function<bool()>& keepWaiting)
{
    std::stop_source stop;
    std::future<Outcome> work = std::async(std::launch::async, outcomeOf, std::cref(scene), CompareWith(),
                                           Environment{m_environment.models, stop.get_token()});
    while (keepWaiting && work.wait_for(patience) != std::future_status::ready)
        if (!keepWaiting()) {
            stop.request_stop();
            throw Cancelled();
        }
    Outcome outcome = work.get();
    if (!outcome.trace && outcome.problem.remedy.empty())
        throw Error((path.isEmpty() ? outcome.problem.message : path + ": " + outcome.problem.message).toStdString());
    adopt(std::move(scene), path, {}, std::move(outcome));
}

void Document::openAnyway(Scene scene, CompareWith with, const QString& path)
{
    Outcome outcome = outcomeOf(scene, with, m_environment);
    if (outcome.comparison && outcome.comparison->isPair)
        with.pinnedTrace = outcome.comparison->variants[0].trace;
    adopt(std::move(scene), path, std::move(with), std::move(outcome));
}

void Document::adopt(Scene scene, const QString& path, CompareWith with, Outcome outcome)
{
    dropJob();
    m_compareWith = std::move(with);
    m_saved = std::make_shared<const Scene>(std::move(scene));
    m_history = {{m_saved}};
    m_current = 0;
    m_path = path;
    m_outcome = std::move(outcome);
    emit evaluated(Change::Opened);
    emit stateChanged();
}

void Document::markUnsaved()
{
    m_saved.reset();
    emit stateChanged();
}

void Document::setPinned(bool pinned)
{
    settle();
    if (pinned && !trace())
        emit refused("There is nothing to pin until the scene can be computed.");
    setCompareWith(pinned && trace() ? CompareWith{m_history[m_current].scene, trace()} : CompareWith());
}

void Document::setAllScores(bool all)
{
    const bool possible = !sceneModel(scene().model).scoreChoices(scene(), m_environment).empty();
    if (all && !possible)
        emit refused("This scene has no choice of score.");
    setCompareWith({m_compareWith.pinned, m_compareWith.pinnedTrace, all && possible});
}

void Document::setCompareWith(CompareWith with)
{
    settle();
    m_compareWith = std::move(with);
    start({m_history[m_current].scene}, false);
}

void Document::save(const QString& path)
{
    settle();
    replaceFile(path.toStdU16String(), sceneText(scene()));
    m_saved = m_history[m_current].scene;
    m_path = path;
    emit stateChanged();
}

bool Document::edit(const QString& name, const Edit& change, int gesture)
{
    Scene next = scene();
    try {
        change(next);
        checkScene(next);
    } catch (const Error& error) {
        emit refused(error.what());
        return false;
    }
    if (next == scene())
        return true;
    return start({std::make_shared<const Scene>(std::move(next)), name, gesture}, true);
}

void Document::cancelGesture(int gesture)
{
    settle();
    if (m_current > 0 && m_history[m_current].gesture == gesture) {
        m_history.resize(m_current--);
        start(m_history[m_current], false);
    }
}

QString Document::undoName() const
{
    return m_job && m_job->isNew ? m_job->entry.name : m_current > 0 ? m_history[m_current].name : QString();
}

QString Document::redoName() const
{
    return m_current + 1 < sizeOf(m_history) ? m_history[m_current + 1].name : QString();
}

void Document::undo()
{
    // Undoing an edit that is still being computed cancels it.
    if (!(m_job && m_job->isNew) && m_current > 0)
        --m_current;
    start({m_history[m_current].scene}, false);
}

void Document::redo()
{
    if (!(m_job && m_job->isNew) && m_current + 1 < sizeOf(m_history))
        start({m_history[++m_current].scene}, false);
}

void Document::cancel()
{
    if (!m_job || !m_job->isNew)
        return;
    dropJob();
    emit evaluated(Change::Edited); // controls go back to the scene that is shown
    emit stateChanged();
}

void Document::settle()
{
    if (m_job)
        finish();
}

bool Document::start(Entry entry, bool isNew)
{
    dropJob();
    const auto promise = std::make_shared<std::promise<Outcome>>();
    Job& job = m_job.emplace(Job{std::move(entry), isNew, {}, promise->get_future()});
    Environment environment = m_environment;
    environment.stop = job.stop.get_token();
    m_workers.start([this, promise, environment, scene = job.entry.scene, with = m_compareWith] {
        promise->set_value(outcomeOf(*scene, with, environment));
        QMetaObject::invokeMethod(this, [this, stop = environment.stop] {
            if (m_job && m_job->stop.get_token() == stop)
                finish();
        });
    });
    if (job.outcome.wait_for(patience) == std::future_status::ready)
        return finish();
    emit stateChanged();
    return true;
}

bool Document::finish()
{
    Job job = std::move(*m_job);
    m_job.reset();
    Outcome outcome = job.outcome.get();
    const bool accepted = !job.isNew || outcome.trace || !outcome.problem.remedy.empty();
    if (accepted) {
        const Change change = job.entry.gesture != 0 ? Change::Dragged : Change::Edited;
        if (job.isNew)
            remember(std::move(job.entry));
        m_outcome = std::move(outcome);
        emit evaluated(change);
    } else {
        // The trace on screen may belong to a request that this one displaced.
        start({m_history[m_current].scene}, false);
        emit refused(outcome.problem.message);
    }
    emit stateChanged();
    return accepted;
}

void Document::dropJob()
{
    if (m_job)
        m_job->stop.request_stop();
    m_job.reset();
}

void Document::remember(Entry entry)
{
    const bool continues = entry.gesture != 0 && m_current > 0 && m_history[m_current].gesture == entry.gesture;
    m_history.resize(m_current + (continues ? 0 : 1));
    if (m_history.size() > historyLimit(*entry.scene))
        m_history.erase(m_history.begin());
    m_history.push_back(std::move(entry));
    m_current = sizeOf(m_history) - 1;
}

} // namespace attnlab
