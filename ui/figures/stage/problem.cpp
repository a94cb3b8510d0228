#include "core/base/number_text.h"
#include "core/kernels/algebra.h"
#include "ui/figures/moment/block_marks.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

constexpr int mostPairedPlaces = 6;
constexpr double pairingEms = 7.5;

bool showsPairing(const Problem& problem)
{
    return !problem.query.empty() && !problem.key.empty() &&
           std::max(problem.query.cols(), problem.key.cols()) <= mostPairedPlaces;
}

/// A dot product's terms, place by place, with a question mark where a number has no partner.
void addPairing(Picture& picture, const Problem& problem, const QRectF& area, double em)
{
    const DrawingStyle& style = picture.style;
    const int places = std::max(problem.query.cols(), problem.key.cols());
    const int paired = std::min(problem.query.cols(), problem.key.cols());
    const double pitch = std::min(5.5 * em, (area.width() - 5 * em) / places);
    const double left = area.center().x() - (places * pitch - 4 * em) / 2;
    const auto placeOf = [&](int line, int col) {
        return QRectF(left + col * pitch, area.top() + 2.4 * line * em, pitch - em, 1.7 * em);
    };
    const auto addName = [&](int line, const QString& name, const QColor& ink) {
        picture.text("name/" + name.toStdString(), {left - 4.6 * em, placeOf(line, 0).top(), 4 * em, 1.7 * em}, name,
                     em, ink, Qt::AlignRight);
    };
    for (const int line : {0, 1}) {
        Block vector{.role = line == 0 ? Role::Query : Role::Key, .numbers = line == 0 ? problem.query : problem.key};
        vector.decimals = decimalsAsTyped(vector.numbers, 2);
        addName(line, line == 0 ? qsay("query") : qsay("key"), style.colourOf(vector.role));
        for (int col = 0; col < places; ++col)
            if (const std::string key = fmt::format("{}/{}", line, col); col < vector.numbers.cols()) {
                addNumberCell(picture, key, placeOf(line, col), vector, 0, col, em,
                              largestMagnitude(vector.numbers.values()))
                    .target = {};
            } else {
                Mark& gap = picture.text(key, placeOf(line, col), qsay("none"), em, style.warning);
                gap.stroke = style.warning;
                gap.dashed = true;
            }
    }
    addName(2, qsay("product"), style.muted);
    for (int col = 0; col < places; ++col) {
        picture.text(fmt::format("product/{}", col), placeOf(2, col),
                     col < paired ? displayNumber(problem.query(0, col) * problem.key(0, col), 2) : "?", em,
                     col < paired ? style.ink : style.warning);
        if (col > 0)
            picture.text(fmt::format("plus/{}", col),
                         {placeOf(2, col).topLeft() - QPointF(em, 0), QSizeF(em, 1.7 * em)}, "+", em, style.muted);
    }
}

} // namespace

Picture problemFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size, double em)
{
    Picture picture{style};
    const Problem problem = moment.problem ? *moment.problem : Problem{displayText(moment.trace->notice)};
    const QStringList lines = style.wrapped(problem.message, 0.85 * size.width(), 1.2 * em);
    const double pairing = showsPairing(problem) ? 1.3 * pairingEms * em : 0;
    const double remedy = problem.remedy ? 5.5 * em : 0;
    QRectF line(0, (size.height() - pairing - remedy - 1.7 * em * sizeOf(lines)) / 2, size.width(), 1.7 * em);
    if (pairing > 0)
        addPairing(picture, problem, line, 1.2 * em);
    line.translate(0, pairing);
    for (const QString& text : lines) {
        picture.text("message/" + text.toStdString(), line, text, 1.2 * em, style.ink);
        line.translate(0, line.height());
    }
    if (!problem.remedy)
        return picture;
    if (moment.view.exported) {
        picture.math("remedy", line.translated(0, em), "e = \\query{q}\\,\\parameter{W} · \\key{k}", 1.4 * em);
        picture.text("remedy/other", line.translated(0, 3 * em),
                     qsay("W maps the query into as many dimensions as a key has."), 0.9 * em, style.muted);
    } else {
        addRemedy(picture, {line.center().x() - 4.5 * em, line.top() + em, 9 * em, 2.2 * em},
                  displayText(problem.remedy->name), em);
        if (problem.ofWidths)
            picture.text("remedy/other", line.translated(0, 3.8 * em),
                         qsay("or give the queries and the keys one dimension, under Inputs"), 0.9 * em, style.muted);
    }
    return picture;
}

} // namespace attnlab
