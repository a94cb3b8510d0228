#include "core/base/number_text.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

void addWeightBars(Picture& picture, const QRectF& area, const Saturation& result, const std::string& formula,
                   const QColor& tone)
{
    const DrawingStyle& style = picture.style;
    const double em = style.legible(std::min(area.width() / 27, area.height() / 11));
    picture.math({}, topLine(area, 2 * em), formula, 1.2 * em, tone);
    const QString summary = displayText(say("mean: scores ± {deviation}, largest weight {weight}, {bits} bits",
                                            numberText(result.scoreDeviation, 1), numberText(result.largestWeight, 2),
                                            numberText(result.entropy, 2)));
    picture.word({}, {area.left(), area.bottom() - 1.5 * em, area.width(), 1.5 * em}, summary,
                 std::min(style.legible(0.9 * em), (area.width() - em) / style.textWidth(summary, 1)), style.muted);
    const QRectF bars = area.adjusted(em, 2.2 * em, -em, -3.1 * em);
    const double pitch = bars.width() / scalingKeys;
    for (int key = 0; key < scalingKeys; ++key) {
        const double weight = result.firstWeights(0, key);
        const QRectF track(bars.left() + (key + 0.12) * pitch, bars.top(), 0.76 * pitch, bars.height());
        picture.box({}, track, style.panel);
        picture.box({}, track.adjusted(0, (1 - weight) * track.height(), 0, 0), tone);
        picture.text({}, {track.left() - em, track.bottom(), track.width() + 2 * em, 1.5 * em},
                     displayNumber(weight, 2), em, style.ink);
    }
}

} // namespace

Picture scalingFigure(const DrawingStyle& style, const ScalingPoint& point, const QRectF& area)
{
    Picture picture{style};
    const QRectF half = area.adjusted(0, 0, -area.width() / 2, 0);
    addWeightBars(picture, half, point.unscaled, "\\op{softmax}(q · k)", style.colourOf(Role::Key));
    addWeightBars(picture, half.translated(half.width(), 0), point.scaled,
                  fmt::format("\\op{{softmax}}(q · k\\,/\\sqrt{{{}}})", point.width), style.colourOf(Role::Weight));
    return picture;
}

} // namespace attnlab
