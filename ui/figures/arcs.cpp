#include "ui/figures/figures.h"

namespace attnlab {
namespace {

constexpr double faintestArc = 0.02;
constexpr int mostArcRows = 128;

/// One side's words, from top to bottom.
struct WordColumn {
    const SiteAxis& words;
    QRectF rect;

    double pitch() const { return rect.height() / std::max(sizeOf(words.labels), 1); }
    double yOf(int index) const { return rect.top() + (index + 0.5) * pitch(); }
};

WordColumn wordColumn(const DrawingStyle& style, const SiteAxis& words, const QRectF& area, double em)
{
    double width = 0;
    for (const std::string& word : words.shown())
        width = std::max(width, style.textWidth(displayText(word), em, Face::Bold));
    const double height = std::min(area.height(), 3.2 * em * sizeOf(words.labels));
    return {words,
            {area.left(), area.center().y() - height / 2, std::clamp(width, 0.16 * area.width(), 0.28 * area.width()),
             height}};
}

QPolygonF easedCurve(QPointF from, QPointF to)
{
    QPolygonF curve;
    for (int i = 0; i <= 14; ++i) {
        const double t = i / 14.0;
        curve << QPointF(std::lerp(from.x(), to.x(), t), std::lerp(from.y(), to.y(), t * t * (3 - 2 * t)));
    }
    return curve;
}

} // namespace

Picture arcsFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.hasSite())
        return picture;
    const Site& site = moment.site();
    const double em = std::max(style.legible(13), std::min(size.width() / 26, size.height() / 17));
    const QRectF area = QRectF({}, size).adjusted(0.8 * em, 1.9 * em, -0.8 * em, -1.5 * em);
    const WordColumn left = wordColumn(style, site.queries, area, em);
    WordColumn right = wordColumn(style, site.keys, area, em);
    right.rect.moveRight(area.right());
    const double small = std::max(style.legible(12), 0.78 * em);
    const QRectF words = left.rect.united(right.rect);
    const QRectF heading(area.left(), words.top() - 1.6 * em, area.width(), 1.3 * em);
    picture.text("queries", heading, displayText(site.queries.meaning), small, style.muted, Qt::AlignLeft);
    picture.text("keys", heading, displayText(site.keys.meaning), small, style.muted, Qt::AlignRight);
    picture.text("key", heading.translated(0, words.height() + 1.8 * em),
                 displayText((site.title.empty() ? "" : site.title + ": ") + "thickness is weight"), small,
                 style.muted);

    const std::vector<RowProgress> progress = moment.progress();
    const int current = moment.view.finished ? Cell::all : moment.step().row;
    const double thickest = std::clamp(0.55 * std::min(left.pitch(), right.pitch()), 2.0, 0.7 * em);
    const auto addArcs = [&](int row, const QColor& tone) {
        for (int key = 0; key < site.numbers.cols() && progress[row].weighted; ++key)
            if (const double weight = moment.trace->weightScale.share(site.numbers.weight(row, key));
                weight >= faintestArc && std::isfinite(weight)) {
                const QPolygonF curve = easedCurve({left.rect.right() + 0.4 * em, left.yOf(row)},
                                                   {right.rect.left() - 0.4 * em, right.yOf(key)});
                picture.path(fmt::format("{}/{}", row, key), curve, noColour, tone, thickest * weight).opacity = 0.85;
            }
    };
    const int rows = sizeOf(progress);
    for (int row = 0; row < rows; row += (rows + mostArcRows - 1) / mostArcRows)
        if (row != current)
            addArcs(row, current < 0 ? style.colourOf(Role::Weight) : style.ghost);
    if (current >= 0)
        addArcs(current, style.colourOf(Role::Weight));

    for (const WordColumn* column : {&left, &std::as_const(right)}) {
        const double pixels = std::clamp(0.85 * column->pitch(), std::min(style.legible(11), em), em);
        for (int i = 0; i < sizeOf(column->words.labels); i += static_cast<int>(std::ceil(pixels / column->pitch()))) {
            const bool asks = column == &left;
            const QString word = !asks || progress[i].labelled ? displayText(column->words.shown()[i])
                                 : i == current                ? "?"
                                                               : "";
            picture.text(fmt::format("word/{}/{}", asks, i),
                         {column->rect.left(), column->yOf(i) - em, column->rect.width(), 2 * em}, word, pixels,
                         style.ink, asks ? Qt::AlignRight : Qt::AlignLeft,
                         asks && i == current ? Face::Bold : Face::Sans);
        }
    }
    return picture;
}

} // namespace attnlab
