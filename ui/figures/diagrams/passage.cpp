#include "core/kernels/algebra.h"
#include "core/trace/working.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

constexpr double passageLineEms = 1.55;
constexpr double sentenceMarginEms = 3.2;

/// Each sentence's words, set in lines from y = 0.
using WordPlaces = std::vector<std::vector<QRectF>>;

WordPlaces flowWords(const DrawingStyle& style, const Trace& trace, double width, double em)
{
    WordPlaces places;
    double y = 0;
    for (const PassageSentence& sentence : trace.passage) {
        double x = sentenceMarginEms * em;
        std::vector<QRectF>& words = places.emplace_back();
        for (const std::string& word : trace.sites[sentence.site].keys.shown()) {
            const double wide =
                std::min(style.textWidth(displayText(word), em) + 0.36 * em, width - sentenceMarginEms * em);
            if (x + wide > width + 0.01) {
                x = sentenceMarginEms * em;
                y += passageLineEms * em;
            }
            words.emplace_back(std::exchange(x, x + wide), y, wide, (passageLineEms - 0.1) * em);
        }
        y += (passageLineEms + 0.35) * em;
    }
    return places;
}

} // namespace

Picture passageFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.hasSteps() || moment.trace->passage.empty())
        return picture;
    const Trace& trace = *moment.trace;
    const double largestEm = std::max(style.legible(14), std::min(size.width() / 18, size.height() / 15));
    const double small = std::max(style.legible(12), std::min(0.68 * largestEm, size.width() / 27));
    const QRectF area = QRectF({}, size).adjusted(small, 0.6 * small, -small, -3.4 * small);
    double em = std::floor(largestEm);
    WordPlaces places = flowWords(style, trace, area.width(), em);
    while (places.back().back().bottom() > area.height() && em >= style.legible(11) + 1)
        places = flowWords(style, trace, area.width(), --em);
    // A text too long even so starts at the current sentence.
    const int current = std::min(moment.view.playhead.step, sizeOf(places) - 1);
    const double excess = std::max(0.0, places.back().back().bottom() - area.height());
    const QPointF offset =
        area.topLeft() - QPointF(0, std::min(excess, moment.view.finished ? 0 : places[current].front().top()));

    const bool pooled = moment.progress(0).front().weighted;
    double heaviest = 0;
    double darkest = 0;
    for (const PassageSentence& sentence : trace.passage) {
        heaviest = std::max(heaviest, sentence.weight);
        darkest = std::max(darkest, largestMagnitude(std::span(sentence.shades)));
    }
    double bottom = area.top();
    for (int s = 0; const PassageSentence& sentence : trace.passage) {
        const Site& site = trace.sites[sentence.site];
        const bool read = moment.progress(sentence.site).front().weighted;
        const double strongest = largestMagnitude(site.numbers.weights().values());
        for (int w = 0; w < sizeOf(places[s]); ++w) {
            const QRectF rect = places[s][w].translated(offset);
            if (rect.top() < area.top() - 1 || rect.bottom() > area.bottom() + 1)
                continue;
            bottom = rect.bottom();
            const double shade = pooled ? sentence.shades[w] / darkest
                                 : read ? site.numbers.weight(0, w) / strongest
                                        : 0;
            const QColor fill = style.tint(style.colourOf(Role::Query), 0.62 * shade);
            Mark& word = picture.text(fmt::format("{}/{}", s, w), rect, displayText(site.keys.shown()[w]), em,
                                      read || s == current ? style.ink : style.ghost);
            word.fill = shade > 0.004 ? fill : noColour;
            word.target = Target::of(
                Target::Kind::Position,
                Stretch{positionOf(moment.walk(), {s, moment.walk().steps[s].stageIndex(StageKind::Normalize)})});
            if (w > 0)
                continue;
            const bool marked = s == moment.view.playhead.step && !moment.view.finished;
            Mark& margin = picture.text(fmt::format("{}/weight", s),
                                        {area.left(), rect.top(), (sentenceMarginEms - 0.5) * em, rect.height()},
                                        pooled ? displayNumber(sentence.weight, 2) : QString::number(s + 1), em,
                                        style.ink, Qt::AlignHCenter, marked ? Face::Bold : Face::Sans);
            margin.fill = pooled ? style.tint(style.warning, 0.55 * sentence.weight / heaviest) : style.panel;
            margin.stroke = marked ? style.colourOf(Role::Weight) : noColour;
            margin.pen = 2;
        }
        ++s;
    }
    const QRectF note(area.left(), bottom + 0.4 * small, area.width(), 1.4 * small);
    const std::string ofSentence = "α_{" + textTex(say("sentence")) + "}";
    const std::string ofWord = "α_{" + textTex(say("word")) + "}";
    picture.math("key", note,
                 pooled ? textTex(say("left:") + " ") + ofSentence + textTex(";  " + say("word shade:") + " ") +
                              "\\sqrt{" + ofSentence + "}\\," + ofWord
                        : textTex(say("word shade, within its sentence:") + " ") + ofWord,
                 1.05 * small, style.muted, Qt::AlignLeft);
    if (moment.hasEnded())
        picture.text("verdict", note.translated(0, 1.5 * small), displayText(say("verdict: {text}", trace.text)),
                     1.1 * small, style.ink, Qt::AlignLeft, Face::Bold);
    return picture;
}

} // namespace attnlab
