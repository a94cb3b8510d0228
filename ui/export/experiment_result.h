#pragma once

#include "core/base/work.h"
#include "core/lesson/lesson.h"
#include "ui/figures/diagrams/experiment_figure.h"

namespace attnlab {

/// Runs an experiment to its end, as its page first sets it up. Training takes seconds.
Work<ExperimentResult> resultOf(Experiment experiment);

} // namespace attnlab
