#include "core/base/names.h"
#include "ui/figures/language/language_figures.h"

namespace attnlab {
namespace {

constexpr double mapEms = 11.6; ///< its height
constexpr double answerEms = 13;

void addPlainLines(Picture& picture, const QString& text, const QRectF& area, double pixels)
{
    const QStringList lines = picture.style.wrapped(text, area.width(), pixels);
    for (int i = 0; i < lines.size(); ++i)
        picture.text(fmt::format("answer/line/{}", i),
                     {area.left(), area.top() + 1.3 * i * pixels, area.width(), 1.3 * pixels}, lines[i], pixels,
                     picture.style.muted);
}

void addLoss(Picture& picture, const Moment& moment, const QRectF& area, double em)
{
    const DrawingStyle& style = picture.style;
    const double loss = moment.sheet.value({"loss"});
    picture.whole("ranking/title", topLine(area, 1.7 * em), qsay("loss"), style.legible(0.9 * em), style.muted);
    addMapNumber(picture, moment, {"loss"}, {area.center().x() - 3.5 * em, area.top() + 1.9 * em, 7 * em, 2.8 * em},
                 2.2 * em, style.colourOf(Role::Value), Face::Bold);
    addPlainLines(picture,
                  qsay("As unsure as a blind choice among {perplexity} tokens: the perplexity, exp(loss).",
                       displayNumber(std::exp(std::min(loss, 700.0)), loss < 2 ? 1 : 0)),
                  area.adjusted(0, 5.2 * em, 0, 0), style.legible(0.9 * em));
}

/// What the stage at hand gives, or else what the whole model does.
void addAnswer(Picture& picture, const Moment& moment, const ModelMap& map, const QRectF& area, double em)
{
    const Sheet& sheet = moment.sheet;
    const StageKind stage = mapStage(moment);
    const std::string token = inQuotes(shortened(map.own()[map.row].text, 12));
    if (moment.view.asking)
        return;
    if (stage == StageKind::TextLoss)
        return addLoss(picture, moment, area, em);
    if (const Block* near = sheet.find("neighbours"); near != nullptr && stage == StageKind::Embedding)
        return addBarList(picture, moment,
                          {near, qsay("nearest to {token}, by cosine", displayText(token)), 1, Role::Key}, area, em);
    if (const Block* units = sheet.find("units"); stage == StageKind::Layer)
        return addBarList(picture, moment,
                          {units, qsay("MLP units that fire most"), std::max(std::abs(units->numbers(0, 0)), 1e-9)},
                          area, em);
    if (map.outputs > 0 && stage == StageKind::Logits)
        return addBarList(picture, moment, {sheet.find("logits"), qsay("the largest logits"), 0, Role::Score}, area,
                          em);
    if (const Block* best = sheet.find("probabilities"); map.outputs > 0)
        return addBarList(
            picture, moment,
            {best, displayText(map.answerTitle), 1, Role::Value, map.taken.empty() ? best->colLabels[0] : map.taken},
            area, em);
    addPlainLines(
        picture,
        map.decoded.empty()
            ? qsay("The result is a vector of {dimensions} numbers for each token, which now reflects its context.",
                   map.width)
            : qsay("The result is a vector of {dimensions} numbers for each token. The decoder’s cross-attention reads "
                   "them.",
                   map.width),
        area.adjusted(0, 2.4 * em, 0, 0), picture.style.legible(0.9 * em));
}

} // namespace

void addModelMap(Picture& picture, const Moment& moment, const QRectF& area)
{
    const ModelMap& map = moment.sheet.map.value();
    const double em =
        std::floor(std::max({picture.style.floor, 12.0, std::min(area.width() / 58, area.height() / 25)}));
    QRectF text = area.adjusted(0, 0, 0, -(mapEms + 0.3) * em);
    const QRectF lower(QPointF(area.left(), area.bottom() - mapEms * em), area.bottomRight());
    QRectF answer = lower.adjusted(lower.width() - answerEms * em, 0, 0, 0);
    QRectF layers = lower.adjusted(0, 0, -(answerEms + 0.4) * em, 0);
    if (moment.trace->picture) { // it takes the left side, and the answer stands above the layers
        const double side = std::min(area.height() + 2 * em, area.width() - 35 * em);
        picture.place(patchesFigure(picture.style, moment, {side, area.height()}), area.topLeft(), "picture/");
        layers = lower.adjusted(side, 0, 0, 0);
        answer = QRectF(layers.center().x() - 11 * em, text.top(), 22 * em, text.height());
    } else {
        addMapText(picture, moment, text, em);
    }
    addMapLayers(picture, moment, layers, em);
    addAnswer(picture, moment, map, answer, em);
}

} // namespace attnlab
