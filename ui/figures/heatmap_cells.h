#pragma once

#include "ui/figures/heatmap.h"

class QPainter;

namespace attnlab {

/// A heatmap on its way from one state to another.
struct HeatmapFrame {
    Heatmap earlier;
    Heatmap later;
    HeatmapLayout layout;
    double fraction = 1;

    bool sameShape() const { return earlier.rows == later.rows && earlier.cols == later.cols; }
    bool cellsChange() const;
};

void paintHeatmapCells(QPainter& painter, const HeatmapFrame& frame);
/// The title, the colour bar and the key to the hatching.
void paintHeatmapLegend(QPainter& painter, const HeatmapFrame& frame);
/// The current row, the selected cell and its operands.
void paintHeatmapHighlight(QPainter& painter, const HeatmapFrame& frame);

} // namespace attnlab
