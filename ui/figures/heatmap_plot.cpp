#include "ui/figures/heatmap_plot.h"

#include "core/base/number_text.h"
#include "ui/figures/heatmap_cells.h"
#include "ui/figures/style.h"

#include <qcustomplot.h>

namespace attnlab {
namespace {

constexpr const char* highlightLayer = "overlay"; // buffered: it is redrawn without the cells

/// Draws one part of the frame. QCPColorMap would put a bitmap into PDF and SVG, and nothing into a 1 × N plot.
class HeatmapPart : public QCPLayerable {
public:
    using Paint = void (*)(QPainter&, const HeatmapFrame&);

    HeatmapPart(QCustomPlot* plot, const char* layer, const HeatmapFrame& frame, Paint paint)
        : QCPLayerable(plot, layer), m_frame(frame), m_paint(paint)
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override
    {
        const TextFloor floor(m_frame.later.options.floor);
        m_paint(*painter, m_frame);
    }

private:
    const HeatmapFrame& m_frame;
    Paint m_paint;
};

QCPAxisRect* addBareRect(QCustomPlot& plot)
{
    auto* rect = new QCPAxisRect(&plot);
    rect->setAutoMargins(QCP::msNone);
    rect->setMargins({});
    rect->setMinimumSize(1, 1);
    for (QCPAxis* axis : rect->axes()) {
        axis->setVisible(false);
        axis->grid()->setVisible(false);
        axis->setBasePen(QPen(colour::none));
        axis->setTickPen(QPen(colour::none)); // in SVG, NoPen still leaves dots
        axis->setTickLength(1);               // in PDF, a length of 0 is a broken path
        axis->setSubTicks(false);
        axis->setNumberFormat("g"); // leaves a word such as "1e5" as it is

        axis->setTicker(QSharedPointer<QCPAxisTickerText>::create());
    }
    return rect;
}

void labelAxis(QCPAxis& axis, const QMap<double, QString>& ticks, double pixels, const QColor& ink, double padding)
{
    axis.ticker().staticCast<QCPAxisTickerText>()->setTicks(ticks);
    axis.setVisible(!ticks.isEmpty());
    axis.setTickLabels(true);
    axis.setTickLabelFont(fontOf(Face::Sans, static_cast<int>(pixels)));
    axis.setTickLabelColor(ink);
    axis.setLabelColor(colour::muted);
    axis.setTickLabelPadding(qRound(padding));
}

/// Every label from `first` on that there is room for, at the middle of its cell.
QMap<double, QString> wordTicks(const QStringList& labels, int first, int count, double length,
                                const HeatmapLayout& layout)
{
    QMap<double, QString> ticks;
    const double crowding = 0.98 * layout.labelPixels * count / length;
    const int stride = std::max(1, static_cast<int>(std::ceil(crowding > 2 ? 1.4 * crowding : crowding)));
    // Multiples of the stride, so that labels move with their cells in a pan.
    for (int i = (first + stride - 1) / stride * stride; i < std::min(first + count, sizeOf(labels)); i += stride)
        ticks[i + 0.5] = elided(labels[i], layout.labelWidth, static_cast<int>(layout.labelPixels));
    return ticks;
}

/// "key looked at", followed by the part in view.
QString axisTitle(const std::string& meaning, int first, int count, int total)
{
    return displayText(count < total ? fmt::format("{}, {}–{}", meaning, first + 1, first + count) : meaning);
}

} // namespace

struct HeatmapPlot::Content {
    HeatmapFrame frame;
    QCPAxisRect* cells = nullptr;
    QCPAxisRect* legend = nullptr;

    void labelCells() const
    {
        const Heatmap& map = frame.later;
        const HeatmapLayout& layout = frame.layout;
        const double em = layout.em;
        QCPAxis& top = *cells->axis(QCPAxis::atTop);
        QCPAxis& left = *cells->axis(QCPAxis::atLeft);
        QCPAxis& right = *cells->axis(QCPAxis::atRight);
        const QRect& part = frame.part;
        top.setRange(part.left(), part.right() + 1);
        top.setTickLabelRotation(layout.slanted ? -90 : 0);
        const auto rowTicks = [&](const QStringList& labels) {
            return wordTicks(labels, part.top(), part.height(), layout.cells.height(), layout);
        };
        const QMap<double, QString> rowWords = rowTicks(map.rowLabels);
        labelAxis(top, wordTicks(map.colLabels, part.left(), part.width(), layout.cells.width(), layout),
                  layout.labelPixels, colour::ink, 0.25 * em);
        labelAxis(left, rowWords, layout.labelPixels, colour::ink, 0.45 * em);
        labelAxis(right, rowTicks(map.rowSums), std::max(legible(11), 0.8 * layout.labelPixels), colour::muted,
                  0.4 * em);
        for (QCPAxis* axis : {&left, &right}) {
            axis->setRange(part.top(), part.bottom() + 1);
            axis->setRangeReversed(true);
        }
        for (QCPAxis* axis : {&top, &left}) {
            axis->setLabelFont(fontOf(Face::Sans, static_cast<int>(std::max(legible(12), 0.8 * em))));
            axis->setLabelPadding(qRound(0.25 * em));
        }
        // The axis title stays where it is while the words beside it appear.
        double shownWidth = 0;
        for (const QString& label : rowWords)
            shownWidth = std::max(shownWidth, textWidth(label, layout.labelPixels));
        left.setLabelPadding(qRound(0.2 * em + std::max(0.0, layout.rowLabelWidth - shownWidth)));
        const Site& site = map.moment->site();
        const std::string place = map.moment->trace->sites.size() > 1 ? site.title + ": " : "";
        // A long title is cut to the room that the figure has on both sides of its centre.
        const double centre = layout.cells.center().x();
        const double room = 2 * std::min(centre, cells->parentPlot()->width() - centre);
        top.setLabel(elided(axisTitle(place + site.keys.meaning, part.left(), part.width(), map.cols), room,
                            top.labelFont().pixelSize()));
        left.setLabel(axisTitle(site.queries.meaning, part.top(), part.height(), map.rows));
    }

    void labelLegend() const
    {
        const Heatmap& map = frame.later;
        QMap<double, QString> ticks;
        for (const double share : {0.0, 0.5, 1.0}) {
            const double value = std::lerp(map.low, map.high, share);
            const int decimals = shownExactly(value, 0) ? 0 : shownExactly(value, 1) ? 1 : 2;
            ticks[share] = QString::fromStdString(numberText(value, decimals));
        }
        QCPAxis& axis = *legend->axis(QCPAxis::atRight);
        axis.setRange(0, 1);
        labelAxis(axis, ticks, std::max(legible(12), 0.8 * frame.layout.em), colour::muted, 0.3 * frame.layout.em);
    }
};

HeatmapPlot::HeatmapPlot(QWidget* parent)
    : m_content(std::make_unique<Content>()), m_plot(std::make_unique<QCustomPlot>(parent))
{
    m_plot->plotLayout()->clear();
    m_plot->resize(1, 1); // or it would take its empty layout's size, at which it cannot paint
    m_plot->setPlottingHint(QCP::phCacheLabels, false);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_content->cells = addBareRect(*m_plot);
    m_content->legend = addBareRect(*m_plot);
    // The plot owns its parts.
    new HeatmapPart(m_plot.get(), "main", m_content->frame, paintHeatmapCells);
    new HeatmapPart(m_plot.get(), "legend", m_content->frame, paintHeatmapLegend);
    new HeatmapPart(m_plot.get(), highlightLayer, m_content->frame, paintHeatmapHighlight);
}

HeatmapPlot::~HeatmapPlot()
{
    delete m_content->cells;
    delete m_content->legend;
}

QWidget* HeatmapPlot::widget() const
{
    return m_plot.get();
}

const HeatmapLayout& HeatmapPlot::layout() const
{
    return m_content->frame.layout;
}

const Heatmap& HeatmapPlot::heatmap() const
{
    return m_content->frame.later;
}

std::optional<SiteCell> HeatmapPlot::cellAt(QPointF point) const
{
    return m_content->frame.cellAt(point);
}

QRect HeatmapPlot::part() const
{
    return m_content->frame.part;
}

void HeatmapPlot::showPart(QRect part)
{
    HeatmapFrame& frame = m_content->frame;
    const QSize whole(frame.later.cols, frame.later.rows);
    if (whole.isEmpty())
        return;
    part.setSize(part.size().boundedTo(whole).expandedTo({1, 1}));
    part.moveTo(std::clamp(part.left(), 0, whole.width() - part.width()),
                std::clamp(part.top(), 0, whole.height() - part.height()));
    if (std::exchange(frame.part, part) == part)
        return;
    const TextFloor floor(frame.later.options.floor);
    m_content->labelCells();
    m_content->cells->update(QCPLayoutElement::upPreparation);
    m_stale = true;
    showAt(frame.fraction);
}

void HeatmapPlot::setHeatmaps(Heatmap earlier, Heatmap later, const QSize& size)
{
    HeatmapFrame& frame = m_content->frame;
    const HeatmapLayout layout(later, size);
    if (later.rows != frame.later.rows || later.cols != frame.later.cols)
        frame.part = {0, 0, later.cols, later.rows};
    frame.earlier = std::move(earlier);
    frame.later = std::move(later);
    frame.layout = layout;
    frame.fraction = 1;
    m_plot->resize(size.expandedTo({1, 1}));
    m_plot->setViewport(m_plot->rect());
    const bool shown = frame.later.rows > 0;
    m_content->cells->setVisible(shown);
    m_content->legend->setVisible(shown && frame.later.options.legend);
    if (shown) {
        m_content->labelCells();
        m_content->labelLegend();
    }
    for (const auto& [rect, place] :
         {std::pair(m_content->cells, layout.cells), std::pair(m_content->legend, layout.legend)}) {
        rect->setOuterRect(place);
        rect->update(QCPLayoutElement::upPreparation);
    }
    m_plot->setBackground(colour::paper);
    m_stale = true;
}

void HeatmapPlot::showAt(double fraction)
{
    m_content->frame.fraction = fraction;

    if (std::exchange(m_stale, false) || m_content->frame.cellsChange())
        m_plot->replot(QCustomPlot::rpQueuedRefresh);
    else
        m_plot->layer(highlightLayer)->replot();
}

void HeatmapPlot::paint(const Canvas& canvas, double fraction)
{
    m_content->frame.fraction = fraction;
    m_plot->setBackground(Qt::NoBrush);
    m_plot->toPainter(&canvas.forPlots, m_plot->width(), m_plot->height());
}

void paintOn(QPaintDevice& device, const std::function<void(const Canvas&)>& work)
{
    QCPPainter painter(&device);
    work({painter, painter});
}

} // namespace attnlab
