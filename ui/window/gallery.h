#pragma once

#include "core/scene/scene_model.h"

class QWidget;

namespace attnlab {

/// Shows the examples with their heatmaps and sources, and returns the one chosen.
std::optional<Scene> chooseExample(QWidget* parent, const Environment& environment);

} // namespace attnlab
