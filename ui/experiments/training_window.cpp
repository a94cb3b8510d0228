#include "core/files/text_file.h"
#include "core/training/live_training.h"
#include "core/training/tasks.h"
#include "ui/document/probe.h"
#include "ui/editors/dialogs.h"
#include "ui/editors/picture_view.h"
#include "ui/experiments/experiment_window.h"
#include "ui/experiments/racer_view.h"
#include "ui/figures/diagrams/curve_plot.h"
#include "ui/figures/diagrams/samples.h"

namespace attnlab {
namespace {

constexpr int mostTestPairs = 300;
constexpr std::size_t mostTextBytes = 2'000'000;

/// The entries of the task menu that follow the generated tasks.
enum class LaterTask { Copying, Language, OwnPairs, OwnText };

int menuIndex(LaterTask task)
{
    return sizeOf(generatedTasks()) + static_cast<int>(task);
}

/// Every tenth pair of a file that can spare them is held out, to measure quality on.
LiveTraining::Setup setupForPairs(const std::vector<SentencePair>& pairs, const std::string& name)
{
    LiveTraining::Setup setup;
    const int every = std::max(10, sizeOf(pairs) / mostTestPairs);
    for (int i = 0; i < sizeOf(pairs); ++i)
        (sizeOf(pairs) >= 50 && i % every == every - 1 ? setup.testPairs : setup.pairs).push_back(pairs[i]);
    setup.recipes = {quickRecipe(sizeOf(setup.pairs))};
    setup.recipes[0].task = name;
    setup.recipes[0].schedule.threads = 1; // the other core keeps the window live
    return setup;
}

class TrainingWindow : public ExperimentWindow {
public:
    TrainingWindow(KeepModel keep, QWidget* parent, Experiment kind) : ExperimentWindow(parent), m_keep(std::move(keep))
    {
        setWindowTitle(qsay("Train live"));
        setObjectName("training");
        resize(parent->size() * 0.94);
        m_race->setChecked(kind == Experiment::Race);
        m_tasks->setCurrentIndex(kind == Experiment::Copying    ? menuIndex(LaterTask::Copying)
                                 : kind == Experiment::Language ? menuIndex(LaterTask::Language)
                                                                : 0);
        for (const Wiring wiring : {Wiring::Luong, Wiring::None})
            m_racers.push_back(new RacerView(
                wiring, [this] { reset(); }, [this, index = sizeOf(m_racers)] { keepRacer(index); }));
        m_run->setProperty("look", "main");
        m_history->setToolTip(qsay("Go back through the training"));
        m_history->setPageStep(1);
        m_history->setInvertedControls(true); // a clicker's PageDown goes on
        connect(m_history, &QSlider::valueChanged, this, &TrainingWindow::showSnapshot);
        QLabel* probeCaption = plainLabel(qsay("probe"), "muted");
        m_notOnSlides = {m_tasks, m_race, probeCaption, m_probeField, m_description};
        m_grid->setSpacing(12);
        m_grid->setRowStretch(1, 2);
        m_grid->setColumnStretch(1, 1);
        setLayout(vbox({hbox({m_tasks, m_race, probeCaption, {spoken(m_probeField, qsay("Probe sentence")), 1}}, 10),
                        m_description,
                        {m_grid, 1},
                        hbox({m_run,
                              m_step,
                              toolButton(qsay("Reset"), [this] { reset(); }),
                              {m_history, 1},
                              m_status,
                              m_keepWriter},
                             8)}));

        new QShortcut(Qt::Key_Space, this, [this] { togglePlaying(); });
        setFocusProxy(m_history);
        m_history->setFocus();
        chooseTask();
    }

    /// The first press starts the training.
    bool advance(int direction) override
    {
        const bool starts = direction > 0 && !m_running && m_history->maximum() == 0;
        if (starts)
            setRunning(true);
        return starts;
    }

    void togglePlaying() override { setRunning(!m_running); }

protected:
    void hideEvent(QHideEvent* /*event*/) override { setRunning(false); }

private:
    struct Task {
        std::string name;
        QString description;
        LiveTraining::Setup setup; ///< with one recipe
    };

    void chooseTask()
    {
        const int chosen = m_tasks->currentIndex();
        if (chosen < sizeOf(generatedTasks())) {
            const GeneratedTask& task = generatedTasks()[chosen];
            return useTask({task.name, qsay(task.description), {{task.recipe}, task.trainingPairs(), task.testPairs()}},
                           task.probe);
        }
        if (chosen == menuIndex(LaterTask::Language))
            return useTask({"writer", qsay(LanguageTask::description), languageSetup()}, "She wants to");
        if (chosen == menuIndex(LaterTask::Copying))
            return useTask({"copying",
                            qsay(CopyingTask::description),
                            {.pairs = {{CopyingTask::probe}}, .copying = CopyingTask::recipe(1)}},
                           CopyingTask::probe);
        m_tasks->setCurrentIndex(m_taskIndex);
        chosen == menuIndex(LaterTask::OwnText) ? askForText() : askForPairs();
    }

    void askForText()
    {
        askOpenPath(this, qsay("A text to learn from"), filesOf(qsay("Texts"), "*.txt"), [this](const QString& path) {
            const auto use = [this, name = QFileInfo(path).baseName().toStdString()](const std::string& text) {
                m_tasks->setCurrentIndex(menuIndex(LaterTask::OwnText));
                useTask({name,
                         qsay(LanguageTask::description),
                         {.language = LanguageTask::recipe(TextForm::Running, text.size()), .text = text}},
                        QString::fromStdString(text).simplified().section(' ', 0, 1).left(30).toStdString());
            };
            const auto checked = [](const std::string& text) {
                if (text.size() > mostTextBytes)
                    refuse("it has {bytes} bytes, past the limit of {limit}", text.size(), mostTextBytes);
                return text;
            };
            m_reader.start([=]() -> Work<std::string> { co_return parseFile(path.toStdU16String(), checked); }, use,
                           [this](const QString& cause) { m_description->setText(cause); });
        });
    }

    void askForPairs()
    {
        const auto read = [this](const QString& path) {
            const auto use = [this, name = QFileInfo(path).baseName().toStdString()](const PairsFile& file) {
                m_tasks->setCurrentIndex(menuIndex(LaterTask::OwnPairs));
                useTask({name, displayText(name + ": " + file.summary()), setupForPairs(file.pairs, name)},
                        file.pairs[file.pairs.size() / 2].source);
            };
            m_reader.start([path]() -> Work<PairsFile> { co_return parseFile(path.toStdU16String(), parsePairs); }, use,
                           [this](const QString& cause) { m_description->setText(cause); });
        };
        askOpenPath(this, qsay("Sentence pairs, with a tab between them"), filesOf(qsay("Pairs"), "*.tsv *.txt"), read);
    }

    void useTask(Task task, const std::string& probe)
    {
        m_reader.cancel();
        m_task = std::move(task);
        m_taskIndex = m_tasks->currentIndex();
        m_probe = writes()
                      ? SentencePair{probe}
                      : probeLike(probe, m_task.setup.testPairs.empty() ? m_task.setup.pairs : m_task.setup.testPairs);
        m_probeField->setText(QString::fromStdString(m_probe.source));
        reset();
    }

    bool copies() const { return m_task.setup.copying.has_value(); }

    bool writes() const { return m_task.setup.language.has_value(); }

    void arrange()
    {
        const bool two = (m_race->isChecked() || copies()) && !writes();
        for (QWidget* widget :
             std::initializer_list<QWidget*>{m_racers[0], m_racers[1], m_loss, m_quality, m_induction, m_samples})
            m_grid->removeWidget(widget);
        m_grid->addWidget(m_racers[0], 0, 0, two ? 1 : 2, 1);
        m_grid->addWidget(m_racers[1], 0, 1);
        m_grid->addWidget(m_samples, 0, 0, 2, 1);
        m_grid->addWidget(m_loss, two ? 1 : 0, two ? 0 : 1, writes() ? 2 : 1, 1);
        m_grid->setColumnStretch(0, writes() ? 2 : 1);
        m_grid->addWidget(m_quality, 1, 1);
        m_grid->addWidget(m_induction, 1, 1);
        m_grid->setRowStretch(0, copies() ? 5 : two ? 3 : 2);
        m_racers[1]->setVisible(two);
        m_racers[0]->setVisible(!writes());
        m_samples->setVisible(writes());
        m_keepWriter->setVisible(writes());
        m_quality->setVisible(!copies() && !writes());
        m_induction->setVisible(copies());
        m_race->setEnabled(!copies() && !writes());
        for (int i = 0; i < sizeOf(m_racers); ++i)
            m_racers[i]->setLayer(copies() ? i : -1);
    }

    void reset()
    {
        arrange();
        LiveTraining::Setup setup = m_task.setup;
        if (setup.copying)
            setup.copying->schedule.seed = ++m_copyingSeed;
        else if (!writes())
            setup.recipes.resize(m_race->isChecked() ? 2 : 1, m_task.setup.recipes[0]);
        for (int i = 0; i < sizeOf(setup.recipes); ++i)
            m_racers[i]->configure(setup.recipes[i].design);
        m_trainer.cancel();
        m_stepsAsked.reset();
        m_training = std::make_shared<LiveTraining>(std::move(setup));
        m_progress = {};
        m_description->setText(m_task.description);
        m_history->setRange(0, 0);
        setRunning(false);
        showSnapshot();
    }

    void setRunning(bool running)
    {
        if (running && m_progress.finished)
            reset();
        m_running = running;
        m_run->setText(running ? qsay("Pause") : qsay("Train"));
        m_stepsAsked = running ? std::nullopt : std::optional(m_stepsAsked.value_or(0));
        if (running)
            m_history->setValue(m_history->maximum());
        proceed();
    }

    /// Starts the next run, if one is wanted and none is under way.
    void proceed()
    {
        if (m_trainer.isBusy() || m_progress.finished || (!m_running && !m_stepsAsked))
            return;
        const int steps = m_running ? LiveTraining::onwards : std::min(*m_stepsAsked, 1);
        m_stepsAsked = m_stepsAsked > 1 ? std::optional(*m_stepsAsked - 1) : std::nullopt;
        m_trainer.start([training = m_training, steps] { return training->run(steps); },
                        [this](LiveTraining::History history) { follow(std::move(history)); },
                        [this](const QString& cause) { follow({.finished = true, .failure = cause.toStdString()}); },
                        {});
    }

    /// The slider follows the training only while it is at its end.
    void follow(LiveTraining::History history)
    {
        const bool following = m_history->value() == m_history->maximum() && !m_history->isSliderDown();
        m_progress = std::move(history);
        {
            const QSignalBlocker quiet(m_history);
            m_history->setMaximum(std::max(sizeOf(m_progress.snapshots) - 1, 0));
            if (following)
                m_history->setValue(m_history->maximum());
        }
        if (m_progress.finished)
            setRunning(false);
        if (!m_progress.failure.empty())
            m_description->setText(displayText(say("Training stopped: {failure}", m_progress.failure)));
        proceed();
        showSnapshot();
    }

    std::optional<TrainedModel> modelOf(const LiveTraining::Snapshot& snapshot, int racer) const
    {
        const int index = copies() ? 0 : racer;
        return index < sizeOf(snapshot.models) && !writes() ? std::optional(snapshot.models[index]) : std::nullopt;
    }

    void showSnapshot()
    {
        const bool ready = !m_progress.snapshots.empty();
        const LiveTraining::Snapshot snapshot =
            ready ? m_progress.snapshots[m_history->value()] : LiveTraining::Snapshot();
        for (int i = 0; i < sizeOf(m_racers); ++i)
            m_racers[i]->showModel(modelOf(snapshot, i), m_probe);
        m_written = spreadSamples(std::span(m_progress.snapshots).first(ready ? m_history->value() + 1 : 0));
        m_samples->setAccessibleDescription(m_written.empty() ? QString() : m_written.back().second);
        m_samples->update();
        m_keepWriter->setEnabled(ready);
        m_step->setEnabled(!m_progress.finished);
        const QString total = QString::number(m_progress.totalSteps);
        m_status->setText(ready
                              ? qsay("step {step} of {total}",
                                     QString::number(snapshot.step).rightJustified(total.size(), QChar(0x2007)), total)
                          : m_progress.finished ? ""
                                                : qsay("preparing…"));
        showCurves(snapshot);
    }

    void showCurves(const LiveTraining::Snapshot& snapshot)
    {
        QStringList names;
        for (int i = 0; i < sizeOf(snapshot.models); ++i)
            names << (copies() || writes() ? "" : m_racers[i]->name());
        m_loss->setChart(lossChart(names, m_progress.losses, m_progress.totalSteps), snapshot.step);
        if (copies())
            m_induction->setChart(inductionChart(m_progress.snapshots, m_progress.totalSteps), snapshot.step);
        else if (const CurveChart quality = qualityChart(names, snapshot.quality);
                 std::exchange(m_shownQuality, quality) != quality) // it is measured less often than the loss
            m_quality->setChart(quality);
    }

    void keepRacer(int index)
    {
        setRunning(false);
        TranslatorDesign design;
        m_racers[index]->configure(design);
        const LiveTraining::Snapshot& snapshot = m_progress.snapshots[m_history->value()];
        const std::string suffix = copies() || writes()            ? fmt::format("step-{}", snapshot.step)
                                   : design.wiring == Wiring::None ? "none"
                                                                   : design.score;
        try {
            m_keep(snapshot.models[copies() ? 0 : index], m_task.name + "-" + suffix, m_probe.source);
            hide();
        } catch (const Error& error) {
            m_description->setText(error.what());
        }
    }

    KeepModel m_keep;
    Task m_task;
    int m_taskIndex = 0;
    std::uint64_t m_copyingSeed = 0; ///< each run has another
    SentencePair m_probe;
    std::shared_ptr<LiveTraining> m_training;
    LiveTraining::History m_progress;
    std::optional<CurveChart> m_shownQuality;
    bool m_running = false;
    std::optional<int> m_stepsAsked; ///< while paused; 0 only brings the last snapshot up to date
    Job m_trainer;
    Job m_reader;

    QComboBox* m_tasks =
        comboBox(qsay("Task"),
                 textList(collect(generatedTasks(), [](const GeneratedTask& task) { return say(task.title); }))
                     << qsay(CopyingTask::title) << qsay(LanguageTask::title) << qsay("Your own pairs…")
                     << qsay("Your own text…"),
                 0, [this] { chooseTask(); });
    QCheckBox* m_race = checkBox(qsay("Race two models"), false, [this](bool) { reset(); });
    QLineEdit* m_probeField = lineEdit({}, [this](const QString& text) {
        m_probe = {text.toStdString()};
        showSnapshot();
    });
    QLabel* m_description = paragraph({}, "muted");
    std::vector<RacerView*> m_racers;
    CurvePlot* m_loss = new CurvePlot(lossChart({}, {}, 0));
    CurvePlot* m_quality = new CurvePlot(qualityChart({}, {}));
    CurvePlot* m_induction = new CurvePlot(inductionChart({}, 0));
    Samples m_written; ///< by a language model, so far
    QWidget* m_samples = spoken(
        new DrawnView([this](const QWidget& view) { return samplesFigure(styleOf(view), m_written, view.size()); }),
        qsay("Samples"), "samples");
    QToolButton* m_keepWriter = toolButton(
        qsay("Try it"), [this] { keepRacer(0); },
        qsay("Save the model as it is at this moment, and open it in the main window"));
    QGridLayout* m_grid = new QGridLayout;
    QToolButton* m_run = toolButton(qsay("Train"), [this] { togglePlaying(); });
    QToolButton* m_step = toolButton(qsay("One step"), [this] {
        m_stepsAsked = m_stepsAsked.value_or(0) + 1;
        m_history->setValue(m_history->maximum());
        setRunning(false);
    });
    QSlider* m_history = spoken(new QSlider(Qt::Horizontal), qsay("Training history"));
    QLabel* m_status = spoken(plainLabel({}), {}, "status");
};

} // namespace

ExperimentWindow* trainingWindow(const KeepModel& keep, QWidget* parent, Experiment kind)
{
    return new TrainingWindow(keep, parent, kind);
}

} // namespace attnlab
