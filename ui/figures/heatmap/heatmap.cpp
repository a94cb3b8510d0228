#include "ui/figures/heatmap/heatmap.h"

#include "core/base/number_text.h"
#include "core/formats/trace_output.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/moment/figures.h"

#include <numeric>

namespace attnlab {
namespace {

/// The largest visible score, rounded up to two digits.
double scoreRange(const Matrix& scores, const SiteNumbers& numbers)
{
    double largest = 0;
    for (int row = 0; row < scores.rows(); ++row)
        for (int col = 0; col < scores.cols(); ++col)
            largest = std::max(largest, numbers.blocked(row, col) ? 0 : std::abs(scores(row, col)));
    if (largest < 0.01 || largest > 1e300)
        return largest == 0 ? 1 : std::max(largest, 0.01);
    const double unit = std::max(0.01, std::pow(10, std::floor(std::log10(largest)) - 1));
    return std::ceil(largest / unit - 1e-9) * unit;
}

SiteSurvey surveyOf(const Site& site, const WeightScale& scale, bool scores)
{
    SiteSurvey survey{site.numbers.rows(), site.numbers.cols(), scale};
    survey.anyBlocked = site.numbers.flags != nullptr;
    if (scores) {
        survey.derived = site.numbers.derived();
        const double range = scoreRange(survey.derived->scores, site.numbers);
        survey.scale = {-range, range};
    }
    survey.keys = axisWords(site.keys);
    survey.queries = axisWords(site.queries);
    std::vector<double> columnSums(survey.cols);
    for (int row = 0; row < survey.rows; ++row) {
        const std::vector<double> weights = site.numbers.weightsOf(row);
        const double sum = std::reduce(weights.begin(), weights.end());
        std::ranges::transform(columnSums, weights, columnSums.begin(), std::plus<>());
        survey.sums << sum;
        survey.anyPartial = survey.anyPartial || std::abs(sum - 1) > (site.numbers.hasScores() ? 1e-4 : 5e-3);
        survey.anyNotFinite = survey.anyNotFinite || !std::isfinite(sum);
    }
    survey.columnsSumToOne = std::ranges::all_of(columnSums, [](double sum) { return std::abs(sum - 1) <= 5e-3; });
    return survey;
}

/// From the least visible number in the crop to the largest, each rounded outwards. Scores stay centred on 0.
WeightScale fittedScale(const Heatmap& map)
{
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (int row = map.crop.top(); row <= map.crop.bottom(); ++row)
        for (int col = map.crop.left(); col <= map.crop.right(); ++col)
            if (const double value = map.value(row, col);
                std::isfinite(value) && !map.moment->site().numbers.blocked(row, col)) {
                least = std::min(least, map.derived ? -std::abs(value) : value);
                most = std::max(most, map.derived ? std::abs(value) : value);
            }
    if (!(most - least > 1e-6 && most - least < 1e300))
        return map.scale;
    const double unit = std::pow(10, std::floor(std::log10(most - least)) - 1);
    return {std::floor(least / unit + 1e-9) * unit, std::ceil(most / unit - 1e-9) * unit};
}

} // namespace

Heatmap::Heatmap(const Moment& shown) : moment(&shown)
{
    if (!shown.hasSite() || shown.site().numbers.empty())
        return;
    static const Memo<DerivedKey, SiteSurvey> surveys(8);
    SiteSurvey::operator=(surveys.get({shown.trace, {shown.view.site, shown.view.scores}}, [&] {
        return surveyOf(shown.site(), shown.trace->weightScale, shown.view.scores);
    }));
    progress = shown.progress();
    knownCols = shown.knownKeys();
    const HeatmapOptions& options = shown.view.heatmap;
    const QRect whole(0, 0, cols, rows);
    crop = options.crop.intersects(whole) ? options.crop & whole : whole;
    if (options.fitted)
        scale = fittedScale(*this);
    while (options.reachedOnly && crop.height() > 1 && !known(crop.bottom()))
        crop.setBottom(crop.bottom() - 1);
    area = options.tile.intersects(crop) ? options.tile & crop : crop;
}

QString Heatmap::scaleText(double value) const
{
    const int most =
        std::clamp(1 - static_cast<int>(std::floor(std::log10(scale.high / 2 - scale.low / 2) + 0.3)), 2, 7);
    int decimals = 0;
    while (decimals < most && !shownExactly(value, decimals))
        ++decimals;
    return displayNumber(value, decimals);
}

double Heatmap::value(int row, int col) const
{
    return derived ? derived->scores(row, col) : moment->site().numbers.weight(row, col);
}

QString Heatmap::text(int row, int col) const
{
    const double number = value(row, col);
    return number == 0 && moment->site().numbers.sparse && !derived
               ? "0"
               : QString::fromStdString(numberText(number, moment->view.decimals));
}

QString Heatmap::rowLabel(int row) const
{
    if (!progress[row].labelled)
        return row == moment->step().row ? "?" : "";
    return moment->site().forcedRows.contains(row) ? queries[row] + "*" : queries[row];
}

QColor Heatmap::colourAt(const DrawingStyle& style, double value) const
{
    return derived ? style.scoreColour(value / scale.high) : style.weightColour(moment->view.colours, scale, value);
}

LabelledMatrix heatmapNumbers(const Moment& moment)
{
    const Site& site = moment.site();
    const QRect crop = moment.view.heatmap.crop;
    const int count = std::clamp(site.numbers.cols() - crop.left(), 0, crop.width());
    const auto keys = std::span(site.keys.labels).subspan(crop.left(), count);
    const Matrix all = exportedRows(site.numbers, moment.view.scores, 0, site.numbers.rows());
    const std::vector<RowProgress> progress = moment.progress();
    LabelledMatrix table{.numbers = Matrix(0, count), .cols = {keys.begin(), keys.end()}};
    for (int row = crop.top(); row <= crop.bottom() && row < sizeOf(progress); ++row)
        if (moment.view.scores ? progress[row].scored : progress[row].weighted) {
            table.numbers.appendRows(all.span().middleRows(row, 1).middleCols(crop.left(), count));
            table.rows.push_back(site.queries.labels[row]);
        }
    return table;
}

LabelledMatrix arcsNumbers(const Moment& moment)
{
    Viewpoint view = moment.view;
    view.scores = false;
    view.heatmap = {};
    return heatmapNumbers(*seenFrom(moment, view));
}

double weightSalience(double weight)
{
    return std::isnan(weight) ? HUGE_VAL : weight;
}

QRect cellsOfPixel(QPoint pixel, const QSize& pixels, const QSize& cells)
{
    const auto firstOf = [&](QPoint at) {
        return QPoint(at.x() * cells.width() / pixels.width(), at.y() * cells.height() / pixels.height());
    };
    return {firstOf(pixel), firstOf(pixel + QPoint(1, 1)) - QPoint(1, 1)};
}

std::optional<double> strongestWeight(const SiteNumbers& numbers, const QRect& cells)
{
    std::optional<double> most;
    for (int row = cells.top(); row <= cells.bottom(); ++row)
        for (int col = cells.left(); col <= cells.right(); ++col)
            if (const double weight = numbers.weight(row, col);
                !numbers.blocked(row, col) && (!most || weightSalience(weight) > weightSalience(*most)))
                most = weight;
    return most;
}

} // namespace attnlab
