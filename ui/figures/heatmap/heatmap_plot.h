#pragma once

#include "ui/figures/heatmap/heatmap_layout.h"

#include <QWidget>

class QCustomPlot;

namespace attnlab {

/// The heatmap figure on screen. QCustomPlot hosts its marks, with the highlight on a buffered layer of its own.
class HeatmapPlot : public QWidget {
public:
    explicit HeatmapPlot(QWidget* parent = nullptr);

    /// Null leaves it blank.
    void setMoment(const MomentPtr& moment) { setMoments(moment, moment, 1); }
    /// Shows it a fraction of the way from one moment to another. Only the layers that change are painted again.
    void setMoments(const MomentPtr& earlier, const MomentPtr& later, double fraction);

    /// Of the later moment.
    const HeatmapLayout& cells() const { return m_later.layout; }
    std::optional<SiteCell> cellAt(QPointF point) const;
    /// The columns and rows in view. A heatmap of the same size keeps them.
    QRect part() const { return cells().part; }
    /// The part is moved to lie within the heatmap. An empty one shows everything.
    void showPart(const QRect& part);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { showPart(part()); }

private:
    class Layer;
    struct Drawn : HeatmapPictures {
        MomentPtr moment;
    };

    Drawn drawn(const MomentPtr& moment, const QRect& part) const;
    void replot();

    QCustomPlot* m_plot;
    Layer* m_body;
    Layer* m_highlight;
    Drawn m_earlier;
    Drawn m_later;
    double m_fraction = 1;
};

} // namespace attnlab
