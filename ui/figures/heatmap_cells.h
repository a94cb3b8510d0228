#pragma once

#include "ui/figures/pooled_cells.h"

class QPainter;

namespace attnlab {

/// A heatmap on its way from one state to another.
struct HeatmapFrame {
    Heatmap earlier;
    Heatmap later;
    HeatmapLayout layout;
    double fraction = 1;
    QRect part; ///< the columns and rows that fill the layout's cells: all of them, unless it is zoomed
    mutable PooledCells pooled;

    bool isZoomed() const { return part.size() != QSize(layout.cols, layout.rows); }
    QRectF cellRect(int row, int col) const;
    /// From the first column in view to the last.
    QRectF rowRect(int row) const { return cellRect(row, part.left()).united(cellRect(row, part.right())); }
    std::optional<SiteCell> cellAt(QPointF point) const;
    bool sameShape() const { return earlier.rows == later.rows && earlier.cols == later.cols; }
    bool cellsChange() const;
};

void paintHeatmapCells(QPainter& painter, const HeatmapFrame& frame);
/// The title, the colour bar and the key to the hatching.
void paintHeatmapLegend(QPainter& painter, const HeatmapFrame& frame);
/// The current row, the selected cell and its operands.
void paintHeatmapHighlight(QPainter& painter, const HeatmapFrame& frame);

} // namespace attnlab
