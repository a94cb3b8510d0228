#pragma once

#include "ui/figures/widget_style.h"

#include <QColor>
#include <QWidget>

#include <optional>

class QCustomPlot;

namespace attnlab {

struct Curve {
    QString name;
    QColor colour;
    bool dashed = false; ///< so that colour is not the only difference
    QList<double> x;
    QList<double> y;

    bool operator==(const Curve&) const = default;
};

struct CurveAxes {
    QString xLabel;
    QString yLabel;
    bool octaves = false; ///< x in powers of two
    Qt::Alignment legend = Qt::AlignTop | Qt::AlignRight;
};

/// Curves on QCustomPlot, in the figures' style. The y axis starts at 0.
class CurvePlot : public QWidget {
public:
    explicit CurvePlot(const CurveAxes& axes);

    /// `marker` is the x of a vertical line.
    void setCurves(const std::vector<Curve>& curves, double xLow, double xHigh, double yHigh,
                   std::optional<double> marker = {});

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QCustomPlot* m_plot;
};

} // namespace attnlab
