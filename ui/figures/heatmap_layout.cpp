#include "ui/figures/heatmap_layout.h"

#include "core/base/number_text.h"

namespace attnlab {
namespace {

constexpr double longestLabelEms = 7;

double widestEms(const DrawingStyle& style, const QStringList& texts, const QString& suffix = {})
{
    double ems = 0;
    for (const QString& text : texts)
        ems = std::max(ems, style.textWidth(text + suffix, 1));
    return ems;
}

QRect movedInside(const QRect& part, const QSize& whole)
{
    const QSize size = part.isEmpty() ? whole : part.size().boundedTo(whole);
    return {QPoint(std::clamp(part.left(), 0, whole.width() - size.width()),
                   std::clamp(part.top(), 0, whole.height() - size.height())),
            size};
}

} // namespace

HeatmapLayout::HeatmapLayout(const DrawingStyle& style, const Heatmap& map, const QSizeF& size, const QRect& inView)
    : whole(map.cols, map.rows), part(movedInside(inView, whole))
{
    const HeatmapOptions& options = map.moment->view.heatmap;
    em = style.legible(options.em > 0 ? options.em : std::max(13.0, std::min(size.width() / 26, size.height() / 17)));
    if (map.rows == 0)
        return;
    // A narrow heatmap on a slide gives up its colour bar and its sums for the sake of its numbers.
    const bool hasLegend = options.legend && (options.em > 0 || size.width() >= 21 * style.floor);
    sums = !map.derived && options.numbers && (map.anyBlocked || map.anyPartial) && (hasLegend || style.floor == 0);
    // Room is kept for every word, so that nothing moves when one is revealed.
    const double rowEms = std::min(widestEms(style, map.queries, "*"), longestLabelEms);
    const double colEms = std::min(widestEms(style, map.keys), longestLabelEms);
    const auto [low, high] = map.scale;
    const double endEms = high != 1 || low < 0
                              ? widestEms(style, {displayText(numberText(low, 2)), displayText(numberText(high, 2))})
                              : 0;
    const double legendWidth = hasLegend ? (1.9 + std::max(0.8, style.floor / em) * std::max(1.6, endEms)) * em : 0;
    const double titleHeight = options.title.isEmpty() ? 0 : 2 * em;
    const double below = (((map.anyBlocked || map.anyNotFinite) && hasLegend) || map.rows == 1 ? 1.9 : 0.6) * em;

    QMarginsF margins;
    QSizeF cell;
    labelPixels = em;
    for (int round = 0; round < 3; ++round) {
        const double left = 2.1 * em + rowEms * labelPixels;
        const double right = 0.4 * em + (sums ? std::max(2.9 * labelPixels, 3.5 * style.floor) : 0) + legendWidth;
        const double width = std::max(size.width() - left - right, 10.0) / map.cols;
        upright = colEms * labelPixels * 0.85 + 4 > std::min(width, 5.5 * em);
        margins = {left, titleHeight + 1.8 * em + (upright ? colEms + 0.3 : 1.3) * labelPixels, right, below};
        const double height = std::max(size.height() - margins.top() - margins.bottom(), 10.0) / map.rows;
        cell = {std::min({width, std::max(1.6 * height, upright ? 0 : colEms * labelPixels + 6), 5.5 * em}),
                std::min({height, std::max(width, 1.7 * em), 4 * em})};
        if (round < 2)
            labelPixels = std::clamp(std::min({0.8 * cell.height(), 0.8 * cell.width(),
                                               upright ? em : (cell.width() - 5) / std::max(colEms, 0.1)}),
                                     std::clamp(style.legible(11), 0.55 * em, em), em);
    }
    labelWidth = longestLabelEms * labelPixels;
    rowLabelWidth = rowEms * labelPixels;
    const QSizeF grid(cell.width() * map.cols, cell.height() * map.rows);
    used = QRectF({}, grid.grownBy(margins));
    used.moveCenter(QRectF({}, size).center());
    cells = QRectF(used.topLeft() + QPointF(margins.left(), margins.top()), grid).toRect();
    title = {0.5 * em, used.top(), size.width() - em, titleHeight};
    if (const double height = std::clamp(grid.height(), 3 * em, 16 * em); hasLegend)
        legend = QRectF(used.right() - legendWidth + 0.3 * em, std::min(cells.top() * 1.0, cells.bottom() + 1 - height),
                        0.7 * em, height)
                     .toRect();

    cell = isZoomed() ? cellRect(0, 0).size() : cell;
    const double numberEms = style.textWidth(displayText(numberText(low, map.moment->view.decimals)), 1);
    const double fitted =
        std::min({1.1 * em, std::max(0.62 * cell.height(), std::min(style.floor, 0.9 * cell.height())),
                  cell.width() / (numberEms + 0.3)});
    numberPixels = options.numbers && fitted >= style.legible(10) ? static_cast<int>(fitted) : 0;
}

QRectF HeatmapLayout::cellRect(int row, int col) const
{
    const QSizeF cell(1.0 * cells.width() / part.width(), 1.0 * cells.height() / part.height());
    return {cells.topLeft() + QPointF((col - part.left()) * cell.width(), (row - part.top()) * cell.height()), cell};
}

QRectF HeatmapLayout::rowRect(int row) const
{
    const QRectF first = cellRect(row, part.left());
    return {first.topLeft(), QSizeF(cells.width(), first.height())};
}

QSize heatmapDesignSize(const Moment& moment)
{
    const DrawingStyle style;
    const Heatmap map(moment);
    if (map.rows == 0)
        return {480, 160};
    const QSize cell = map.cols > 8 ? QSize(48, 38) : QSize(76, 52);
    const QSizeF room(std::min(map.cols * cell.width() + 280, 1800), std::min(map.rows * cell.height() + 200, 1600));
    const HeatmapLayout layout(style, map, room);
    const double em = layout.em;
    const double title = std::min(style.textWidth(moment.view.heatmap.title, em, Face::Bold) + 2 * em, 1000.0);
    return (layout.used.size() + QSizeF(em, em) / 2).expandedTo({std::max(title, 17 * em), 11.5 * em}).toSize();
}

} // namespace attnlab
