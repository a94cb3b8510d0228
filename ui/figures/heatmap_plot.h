#pragma once

#include "ui/figures/heatmap.h"

class QCPPainter;
class QCustomPlot;
class QPainter;
class QPaintDevice;
class QWidget;

namespace attnlab {

/// One painter, as pictures and as plots take it, so that they can share a page.
struct Canvas {
    QPainter& painter;
    QCPPainter& forPlots;
};
void paintOn(QPaintDevice& device, const std::function<void(const Canvas&)>& work);

/// Draws a heatmap with QCustomPlot, in a widget or into a file. Its cells are real rectangles.
class HeatmapPlot {
public:
    /// With a parent, the plot is a widget of that parent.
    explicit HeatmapPlot(QWidget* parent = nullptr);
    ~HeatmapPlot();
    HeatmapPlot(const HeatmapPlot&) = delete;
    HeatmapPlot& operator=(const HeatmapPlot&) = delete;

    QWidget* widget() const;
    const HeatmapLayout& layout() const;
    const Heatmap& heatmap() const;
    std::optional<SiteCell> cellAt(QPointF point) const;

    /// The columns and rows in view. A heatmap of the same size keeps them.
    QRect part() const;
    /// Shows another part, which is moved to lie within the heatmap.
    void showPart(QRect part);

    /// Sets up a change from `earlier` to `later`, which may be the same.
    void setHeatmaps(Heatmap earlier, Heatmap later, const QSize& size);
    /// Shows the widget a fraction of the way. Only the highlight is redrawn if the cells stay as they are.
    void showAt(double fraction);
    /// Draws the same into a file, with no background.
    void paint(const Canvas& canvas, double fraction);

private:
    struct Content;

    std::unique_ptr<Content> m_content;
    std::unique_ptr<QCustomPlot> m_plot;
    bool m_stale = true;
};

} // namespace attnlab
