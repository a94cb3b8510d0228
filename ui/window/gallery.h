#pragma once

#include "core/scene/scene_model.h"

class QWidget;

namespace attnlab {

/// Shows the examples with their heatmaps and sources.
void chooseExample(QWidget* parent, const Environment& environment, const std::function<void(const Scene&)>& chosen);

} // namespace attnlab
