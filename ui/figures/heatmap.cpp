#include "ui/figures/heatmap.h"

#include "core/base/number_text.h"
#include "ui/figures/style.h"
#include "ui/figures/weight_colour.h"

#include <numeric>

namespace attnlab {
namespace {

/// The largest visible score, rounded up to two digits.
double scoreRange(const SiteNumbers& numbers, const Matrix& scores)
{
    double largest = 0;
    for (int row = 0; row < scores.rows(); ++row)
        for (int col = 0; col < scores.cols(); ++col)
            if (!numbers.blocked(row, col))
                largest = std::max(largest, std::abs(scores(row, col)));
    if (largest < 0.01 || largest > 1e300)
        return largest == 0 ? 1 : std::max(largest, 0.01);
    const double unit = std::max(0.01, std::pow(10, std::floor(std::log10(largest)) - 1));
    return std::ceil(largest / unit - 1e-9) * unit;
}

double widestEms(const QStringList& texts)
{
    double ems = 0;
    for (const QString& text : texts)
        ems = std::max(ems, textWidth(text, 1));
    return ems;
}

} // namespace

Heatmap::Heatmap(MomentPtr shown, HeatmapOptions chosen) : moment(std::move(shown)), options(std::move(chosen))
{
    if (!moment->hasSite() || moment->site().numbers.empty())
        return;
    const Site& site = moment->site();
    rows = site.numbers.rows();
    cols = site.numbers.cols();
    progress = moment->progress();
    low = moment->trace->weightScale.low;
    high = moment->trace->weightScale.high;
    if (moment->view.scores) {
        derived = site.numbers.derived();
        high = scoreRange(site.numbers, derived->scores);
        low = -high;
    }
    for (const std::string& label : site.keys.shown())
        colLabels << displayText(label);
    anyBlocked = site.numbers.flags != nullptr;
    bool anyPartial = false;
    std::vector<double> sums(rows);
    for (int row = 0; row < rows; ++row) {
        const QString label = displayText(site.queries.shown()[row]) + (site.forcedRows.contains(row) ? "*" : "");
        rowLabels << (progress[row].labelled ? label : row == moment->step().row ? "?" : "");
        const std::vector<double> weights = site.numbers.weightsOf(row);
        const double sum = sums[row] = std::reduce(weights.begin(), weights.end());
        anyPartial = anyPartial || std::abs(sum - 1) > (site.numbers.hasScores() ? 1e-4 : 5e-3);
        anyNotFinite = anyNotFinite || !std::isfinite(sum);
    }
    if (moment->view.scores || !options.numbers || !(anyBlocked || anyPartial) ||
        (options.floor > 0 && !options.legend))
        return;
    for (int row = 0; row < rows; ++row)
        rowSums << (progress[row].weighted ? "Σ " + QString::fromStdString(numberText(sums[row], 2)) : "");
}

bool Heatmap::noVisibleKey(int row) const
{
    return progress[row].masked && moment->site().numbers.visibleKeys(row) == 0;
}

double Heatmap::value(int row, int col) const
{
    return derived ? derived->scores(row, col) : moment->site().numbers.weight(row, col);
}

QString Heatmap::text(int row, int col) const
{
    const double number = value(row, col);
    return number == 0 && moment->site().numbers.sparse && !moment->view.scores
               ? "0"
               : QString::fromStdString(numberText(number, moment->view.decimals));
}

QColor Heatmap::colourAt(double value) const
{
    return moment->view.scores ? scoreColour(value / high) : weightColour(moment->view.colours, {low, high}, value);
}

QColor Heatmap::cellColour(int row, int col) const
{
    return blocked(row, col) ? colour::paper : known(row) ? colourAt(value(row, col)) : colour::panel;
}

HeatmapLayout::HeatmapLayout(const Heatmap& heatmap, const QSizeF& size)
    : rows(heatmap.rows), cols(heatmap.cols),
      em(heatmap.options.em > 0 ? legible(heatmap.options.em)
                                : std::max(legible(13), std::min(size.width() / 26, size.height() / 17)))
{
    if (rows == 0)
        return;
    // Room is kept for every word, so that nothing moves when one is revealed.
    QStringList words;
    for (const std::string& label : heatmap.moment->site().queries.shown())
        words << displayText(label) + "*";
    constexpr double longestLabel = 7;
    const double rowEms = std::min(widestEms(words), longestLabel);
    const double colEms = std::min(widestEms(heatmap.colLabels), longestLabel);
    const QStringList ends{displayText(numberText(heatmap.low, 2)), displayText(numberText(heatmap.high, 2))};
    const double legendWidth =
        heatmap.options.legend ? (1.9 + std::max(0.8, legible() / em) *
                                            std::max(1.6, heatmap.high != 1 || heatmap.low < 0 ? widestEms(ends) : 0)) *
                                     em
                               : 0;
    const double titleHeight = heatmap.options.title.isEmpty() ? 0 : 2 * em;
    const double below =
        (((heatmap.anyBlocked || heatmap.anyNotFinite) && heatmap.options.legend) || rows == 1 ? 1.9 : 0.6) * em;

    QMarginsF margins;
    QSizeF cell;
    labelPixels = em;
    for (int round = 0; round < 3; ++round) {
        const double sums = heatmap.rowSums.isEmpty() ? 0 : std::max(2.9 * labelPixels, 3.5 * legible());
        const double left = 2.1 * em + rowEms * labelPixels;
        const double right = 0.4 * em + sums + legendWidth;
        const double width = std::max(size.width() - left - right, 10.0) / cols;
        slanted = colEms * labelPixels * 0.85 + 4 > std::min(width, 5.5 * em);
        margins = {left, titleHeight + 1.8 * em + (slanted ? colEms + 0.3 : 1.3) * labelPixels, right, below};
        const double height = std::max(size.height() - margins.top() - margins.bottom(), 10.0) / rows;
        cell = {std::min({width, std::max(1.6 * height, slanted ? 0 : colEms * labelPixels + 6), 5.5 * em}),
                std::min({height, std::max(width, 1.7 * em), 4 * em})};
        if (round < 2)
            labelPixels = std::clamp(std::min({0.8 * cell.height(), 0.8 * cell.width(),
                                               slanted ? em : (cell.width() - 5) / std::max(colEms, 0.1)}),
                                     std::clamp(legible(11), 0.55 * em, em), em);
    }
    labelWidth = longestLabel * labelPixels;
    rowLabelWidth = rowEms * labelPixels;
    const QSizeF grid(cell.width() * cols, cell.height() * rows);
    used = QRectF({}, grid.grownBy(margins));
    used.moveCenter(QRectF({}, size).center());
    cells = QRectF(used.topLeft() + QPointF(margins.left(), margins.top()), grid).toRect();
    title = {0.5 * em, used.top(), size.width() - em, titleHeight};
    const double legendHeight = std::clamp(grid.height(), 3 * em, 16 * em);
    legend = QRectF(used.right() - legendWidth + 0.3 * em,
                    std::min(cells.top() * 1.0, cells.bottom() + 1 - legendHeight), 0.7 * em, legendHeight)
                 .toRect();

    const QString widest = QString::fromStdString(numberText(heatmap.low, heatmap.moment->view.decimals));
    const double fitted = std::min({1.1 * em, std::max(0.62 * cell.height(), std::min(legible(), 0.9 * cell.height())),
                                    cell.width() / (textWidth(widest, 1) + 0.3)});
    numberPixels = heatmap.options.numbers && fitted >= legible(10) ? static_cast<int>(fitted) : 0;
}

QRectF HeatmapLayout::cellRect(int row, int col) const
{
    const double width = 1.0 * cells.width() / cols;
    const double height = 1.0 * cells.height() / rows;
    return {cells.left() + col * width, cells.top() + row * height, width, height};
}

std::optional<SiteCell> HeatmapLayout::cellAt(QPointF point) const
{
    const double across = (point.x() - cells.left()) / cells.width();
    const double down = (point.y() - cells.top()) / cells.height();
    if (rows == 0 || across < 0 || across >= 1 || down < 0 || down >= 1)
        return std::nullopt;
    return SiteCell{static_cast<int>(down * rows), static_cast<int>(across * cols)};
}

} // namespace attnlab
