#pragma once

#include "ui/document/job.h"
#include "ui/experiments/experiment_window.h"

class QSlider;

namespace attnlab {

/// Why √d: a slider for the dimension, and what softmax makes of random vectors with and without the scaling.
class ScalingWindow : public ExperimentWindow {
public:
    explicit ScalingWindow(QWidget* parent);

    bool advance(int direction) override;

private:
    QSlider* m_slider;
    Job m_job;
};

} // namespace attnlab
