#include "core/base/number_text.h"
#include "ui/document/probe.h"
#include "ui/export/build.h"

namespace attnlab {
namespace {

ExperimentResult scalingResult()
{
    const std::vector<ScalingPoint> points = scalingExperiment(1);
    const ScalingPoint& last = points.back();
    return {last,
            {},
            {scalingChart(points, true), scalingChart(points, false)},
            displayText(
                say("At d = {width}, the largest weight averages {unscaled} unscaled, and {scaled} divided by √d.",
                    last.width, numberText(last.unscaled.largestWeight, 2), numberText(last.scaled.largestWeight, 2)))};
}

Work<LiveTraining::History> wholeRun(LiveTraining::Setup setup)
{
    LiveTraining training(std::move(setup));
    LiveTraining::History history;
    while (!history.finished)
        history = co_await training.run(LiveTraining::onwards);
    if (!history.failure.empty())
        refuse("the training stopped: {failure}", history.failure);
    co_return history;
}

Work<ExperimentResult> copyingResult()
{
    Work<LiveTraining::History> running = wholeRun({.copying = CopyingTask::recipe(1)});
    const LiveTraining::History history = co_await running;
    ExperimentResult result{.charts = {lossChart({""}, history.losses, history.totalSteps),
                                       inductionChart(history.snapshots, history.totalSteps)}};
    result.description = displayText(
        say("In {steps} training steps the loss falls from {before} to {after}, as an induction head appears.",
            history.totalSteps, numberText(history.losses[0].front(), 2), numberText(history.losses[0].back(), 2)));
    for (const int layer : {0, 1}) {
        const Probed probed = co_await probingLayer(history.snapshots.back().models[0], CopyingTask::probe, layer);
        result.heatmaps.emplace_back("", probed.moment);
    }
    co_return result;
}

Work<ExperimentResult> languageResult()
{
    Work<LiveTraining::History> running = wholeRun(languageSetup());
    const LiveTraining::History history = co_await running;
    ExperimentResult result{.charts = {lossChart({""}, history.losses, history.totalSteps)},
                            .samples = spreadSamples(history.snapshots)};
    result.description =
        qsay("After {steps} training steps it writes: {text}", history.totalSteps, result.samples.back().second);
    co_return result;
}

Work<ExperimentResult> trainingResult(bool race)
{
    const GeneratedTask& task = generatedTasks().front();
    LiveTraining::Setup setup{{task.recipe}, task.trainingPairs(), task.testPairs()};
    setup.recipes[0].design.score = "additive";
    if (race)
        setup.recipes.emplace_back(task.recipe).design.wiring = Wiring::None;
    const SentencePair probe = probeLike(task.probe, setup.testPairs);
    const QStringList names = QStringList{qsay("attention"), qsay("no attention")}.first(sizeOf(setup.recipes));
    const LiveTraining::History history = co_await wholeRun(std::move(setup));
    ExperimentResult result{.charts = {lossChart(names, history.losses, history.totalSteps)}};
    result.description = displayText(say("{title}: in {steps} training steps the loss falls from {before} to {after}.",
                                         say(task.title), history.totalSteps, numberText(history.losses[0].front(), 2),
                                         numberText(history.losses[0].back(), 2)));
    for (const LiveTraining::Snapshot* snapshot : {&history.snapshots.front(), &history.snapshots.back()})
        if (snapshot->step > 0 || !race) {
            const Probed probed = co_await probing(std::get<0>(snapshot->models[0]), probe);
            result.heatmaps.emplace_back(snapshot->step == 0 ? qsay("before training")
                                         : race              ? qsay("with attention")
                                                             : qsay("after training"),
                                         probed.moment);
        }
    if (race)
        result.charts.push_back(qualityChart(names, history.snapshots.back().quality));
    co_return result;
}

} // namespace

Work<ExperimentResult> resultOf(Experiment experiment)
{
    if (experiment == Experiment::Scaling)
        co_return scalingResult();
    if (experiment == Experiment::Language)
        co_return co_await languageResult();
    if (experiment == Experiment::Copying)
        co_return co_await copyingResult();
    co_return co_await trainingResult(experiment == Experiment::Race);
}

} // namespace attnlab
