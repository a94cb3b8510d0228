#include "ui/figures/diagrams/curve_plot.h"

#include <qcustomplot.h>

namespace attnlab {

CurvePlot::CurvePlot(const CurveChart& axes) : m_plot(new QCustomPlot(this))
{
    setMinimumSize(200, 140);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setNumberFormat("g");
        axis->ticker()->setTickCount(4);
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    if (axes.octaves) {
        const auto ticker = QSharedPointer<QCPAxisTickerLog>::create();
        ticker->setLogBase(2);
        ticker->setTickCount(8);
        m_plot->xAxis->setScaleType(QCPAxis::stLogarithmic);
        m_plot->xAxis->setTicker(ticker);
    } else {
        const auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
        wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        wholeNumbers->setTickStepStrategy(QCPAxisTicker::tssReadability);
        m_plot->xAxis->setTicker(wholeNumbers);
    }
    m_plot->xAxis->setLabel(axes.xLabel);
    m_plot->yAxis->setLabel(axes.yLabel);
    m_plot->legend->setBorderPen(Qt::NoPen);
    m_plot->axisRect()->insetLayout()->setInsetAlignment(0, axes.legend);
    m_plot->layer("overlay")->setMode(QCPLayer::lmLogical); // it is empty, so it needs no buffer
    m_plot->setPlottingHints(QCP::phCacheLabels | QCP::phFastPolylines);
    m_plot->setFocusPolicy(Qt::NoFocus);
}

void CurvePlot::setChart(const CurveChart& chart, std::optional<double> marker)
{
    const DrawingStyle style = styleOf(*this);
    m_plot->setBackground(style.paper);
    m_plot->legend->setBrush(QColor(style.paper.red(), style.paper.green(), style.paper.blue(), 204));
    m_plot->legend->setTextColor(style.ink);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setBasePen(QPen(style.ghost));
        axis->setLabelColor(style.muted);
        axis->setTickLabelColor(style.muted);
        axis->grid()->setPen(QPen(style.panel));
    }
    m_plot->clearGraphs();
    m_plot->clearItems();
    for (const Curve& curve : chart.curves) {
        const QColor colour = style.colourOf(curve.role);
        QCPGraph* graph = m_plot->addGraph();
        graph->setName(curve.name);
        graph->setData(curve.x, curve.y, true);
        graph->setPen(QPen(colour, 2.5, curve.dashed ? Qt::DashLine : Qt::SolidLine));
        if (curve.x.size() < 24)
            graph->setScatterStyle(
                {curve.dashed ? QCPScatterStyle::ssSquare : QCPScatterStyle::ssCircle, QPen(colour), colour, 6});
    }
    if (marker) {
        auto* line = new QCPItemStraightLine(m_plot);
        line->point1->setCoords(*marker, 0);
        line->point2->setCoords(*marker, 1);
        line->setPen(QPen(style.ink, 1.5));
    }
    m_plot->legend->setVisible(chart.curves.size() > 1);
    m_plot->xAxis->setRange(chart.xLow, chart.xHigh);
    m_plot->yAxis->setRange(0, 1.04 * chart.yHigh);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void CurvePlot::resizeEvent(QResizeEvent* /*event*/)
{
    const DrawingStyle style = styleOf(*this);
    const QFont font =
        style.font(Face::Sans, std::max({13, qRound(style.floor), std::min(width() / 32, height() / 17)}));
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setLabelFont(font);
        axis->setTickLabelFont(font);
    }
    m_plot->legend->setFont(font);
    m_plot->setGeometry(rect());
}

} // namespace attnlab
