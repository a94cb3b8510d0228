#pragma once

#include "core/attention/scaling_experiment.h"
#include "ui/figures/picture.h"

namespace attnlab {

/// One random query's weights at one dimension, unscaled beside scaled.
Picture scalingFigure(const DrawingStyle& style, const ScalingPoint& point, const QRectF& area);

} // namespace attnlab
