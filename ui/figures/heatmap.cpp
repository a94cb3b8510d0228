#include "ui/figures/heatmap.h"

#include "core/base/number_text.h"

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
    for (const std::string& label : site.keys.shown())
        survey.keys << displayText(label);
    for (int row = 0; row < survey.rows; ++row) {
        const std::vector<double> weights = site.numbers.weightsOf(row);
        const double sum = std::reduce(weights.begin(), weights.end());
        survey.queries << displayText(site.queries.shown()[row]);
        survey.sums << sum;
        survey.anyPartial = survey.anyPartial || std::abs(sum - 1) > (site.numbers.hasScores() ? 1e-4 : 5e-3);
        survey.anyNotFinite = survey.anyNotFinite || !std::isfinite(sum);
    }
    return survey;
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
