#pragma once

#include "core/training/live_training.h"
#include "ui/document/job.h"
#include "ui/experiments/experiment_window.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;
class QToolButton;

namespace attnlab {

class CurvePlot;
class RacerView;

/// Trains one translator, or races two, while the loss and a probe sentence's heatmap follow.
class TrainingWindow : public ExperimentWindow {
public:
    /// Gets a model to keep, a name for it, and the probe sentence.
    using Keep = std::function<void(const Translator&, const std::string& name, const std::string& text)>;

    /// With `race`, it starts on the task where a model without attention falls behind.
    TrainingWindow(Keep keep, QWidget* parent, bool race = false);

    /// The first press starts the training.
    bool advance(int direction) override;
    void togglePlaying() override { setRunning(!m_running); }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    struct Task {
        std::string name;
        QString description;
        LiveTraining::Setup setup; ///< with one recipe
    };

    void buildControls();
    void chooseTask();
    void useTask(Task task, const std::string& probe);
    void reset();
    void setRunning(bool running);
    /// Starts the next run, if one is wanted and none is under way.
    void proceed();
    void follow(LiveTraining::History history);
    void showSnapshot();
    void showCurves(const LiveTraining::Snapshot& snapshot);
    void keepRacer(int index);

    Keep m_keep;
    Task m_task;
    int m_taskIndex = 0;
    SentencePair m_probe;
    std::shared_ptr<LiveTraining> m_training;
    LiveTraining::History m_progress;
    bool m_running = false;
    std::optional<int> m_stepsAsked; ///< while paused; 0 only brings the last snapshot up to date
    Job m_trainer;
    Job m_reader;

    QComboBox* m_tasks = nullptr;
    QCheckBox* m_race = nullptr;
    QLineEdit* m_probeField = nullptr;
    QLabel* m_description = nullptr;
    std::vector<RacerView*> m_racers;
    CurvePlot* m_loss = nullptr;
    CurvePlot* m_quality = nullptr;
    QToolButton* m_run = nullptr;
    QToolButton* m_step = nullptr;
    QSlider* m_history = nullptr;
    QLabel* m_status = nullptr;
};

} // namespace attnlab
