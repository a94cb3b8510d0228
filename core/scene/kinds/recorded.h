#pragma once

#include "core/scene/scene_model.h"

namespace attnlab {

/// What a trained scene shows where its model is missing. Beside weights, it may have recorded two more parts:
/// "lens", with a row for each depth and a column for each word, and "copying", with the three counts of Copying.
Work<Trace> recordedTrace(std::shared_ptr<const Scene> scene);

} // namespace attnlab
