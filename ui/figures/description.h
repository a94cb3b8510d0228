#pragma once

#include "ui/figures/moment.h"

// What the figures show, in words, for a screen reader.

namespace attnlab {

/// The step, the stage and the number in focus.
QString describeStage(const Moment& moment);
/// The axes, and the strongest key of the latest row.
QString describeWeights(const Moment& moment);

} // namespace attnlab
