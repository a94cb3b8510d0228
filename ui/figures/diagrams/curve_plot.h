#pragma once

#include "ui/figures/canvas/widget_style.h"
#include "ui/figures/diagrams/curves.h"

#include <QWidget>

class QCustomPlot;

namespace attnlab {

/// Curves on QCustomPlot, in the figures' style.
class CurvePlot : public QWidget {
public:
    /// It takes the axes of this chart.
    explicit CurvePlot(const CurveChart& axes);

    /// `marker` is the x of a vertical line.
    void setChart(const CurveChart& chart, std::optional<double> marker = {});

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QCustomPlot* m_plot;
};

} // namespace attnlab
