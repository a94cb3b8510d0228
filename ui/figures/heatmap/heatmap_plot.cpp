#include "ui/figures/heatmap/heatmap_plot.h"

#include "ui/figures/canvas/widget_style.h"

#include <qcustomplot.h>

namespace attnlab {

/// Paints a picture into one of the plot's buffers. The plot owns it.
class HeatmapPlot::Layer : public QCPLayerable {
public:
    Layer(QCustomPlot* plot, const char* name) : QCPLayerable(plot, name) {}

    /// False if that is what it shows already.
    bool show(const Picture& earlier, const Picture& later, double fraction)
    {
        Picture next = blend(earlier, later, fraction);
        std::swap(m_picture, next);
        return m_picture.marks != next.marks;
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override { paintPicture(*painter, m_picture); }

private:
    Picture m_picture;
};

HeatmapPlot::HeatmapPlot(QWidget* parent)
    : QWidget(parent), m_plot(new QCustomPlot(this)), m_body(new Layer(m_plot, "main")),
      m_highlight(new Layer(m_plot, "overlay"))
{
    m_plot->plotLayout()->clear();
    m_plot->resize(1, 1); // or it would take its empty layout's size, at which it cannot paint
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
}

HeatmapPlot::Drawn HeatmapPlot::drawn(const MomentPtr& moment, const QRect& part) const
{
    const DrawingStyle style = styleOf(*this);
    if (!moment || !isVisible())
        return {{cells(), {style}, {style}}, moment};
    const SiteNumbers* numbers = moment->hasSite() ? &moment->site().numbers : nullptr;
    const bool sameShape = numbers != nullptr && QSize(numbers->cols(), numbers->rows()) == cells().whole;
    return {heatmapPictures(style, *moment, size(), sameShape && part.size() != cells().whole ? part : QRect()),
            moment};
}

void HeatmapPlot::setMoments(const MomentPtr& earlier, const MomentPtr& later, double fraction)
{
    if (later != m_later.moment)
        m_earlier = std::exchange(m_later, later == m_earlier.moment ? m_earlier : drawn(later, part()));
    if (earlier != m_earlier.moment)
        m_earlier = earlier == later ? m_later : drawn(earlier, part());
    m_fraction = fraction;
    replot();
}

void HeatmapPlot::showPart(const QRect& part)
{
    m_later = drawn(m_later.moment, part);
    m_earlier = m_earlier.moment == m_later.moment ? m_later : drawn(m_earlier.moment, part);
    replot();
}

void HeatmapPlot::replot()
{
    if (!isVisible())
        return;
    // Heatmaps of different shapes have nothing to morph.
    const double fraction = m_earlier.layout.whole == cells().whole ? m_fraction : 1;
    const bool moved = m_highlight->show(m_earlier.highlight, m_later.highlight, fraction);
    m_plot->setBackground(m_later.body.style.paper);
    if (m_body->show(m_earlier.body, m_later.body, fraction))
        m_plot->replot(QCustomPlot::rpQueuedRefresh);
    else if (moved)
        m_highlight->layer()->replot();
}

std::optional<SiteCell> HeatmapPlot::cellAt(QPointF point) const
{
    const std::optional<QPoint> cell = m_later.body.siteCellAt(point);
    return cell ? std::optional(SiteCell{cell->y(), cell->x()}) : std::nullopt;
}

void HeatmapPlot::resizeEvent(QResizeEvent* /*event*/)
{
    m_plot->resize(size().expandedTo({1, 1}));
    showPart(part());
}

} // namespace attnlab
