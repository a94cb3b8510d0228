#include "ui/figures/language/language_figures.h"

namespace attnlab {

Mark& addMapNumber(Picture& picture, const Moment& moment, const Cell& cell, const QRectF& rect, double pixels,
                   const QColor& ink, Face face)
{
    const Block& block = moment.sheet.block(cell.block);
    Mark& mark = picture.whole(fmt::format("number/{}/{}/{}", cell.block, cell.row, cell.col), rect,
                               displayText(block.text(cell.row, cell.col)), pixels, ink, Qt::AlignHCenter, face);
    mark.target = {Target::Kind::Number, cell};
    if (moment.focus == cell)
        mark.boxed(picture.style.tint(picture.style.highlighter, 0.45), noColour, 0.2 * pixels);
    return mark;
}

void addBarList(Picture& picture, const Moment& moment, const BarList& list, const QRectF& area, double em)
{
    const DrawingStyle& style = picture.style;
    const Block& block = *list.block;
    const double small = style.legible(0.9 * em);
    picture.whole("ranking/title", topLine(area, 1.7 * em), list.title, small, style.muted);
    const int count = block.numbers.cols();
    const double pitch = std::min((area.height() - 1.9 * em) / count, 2.1 * em);
    double labels = 0;
    double numbers = 0;
    for (int i = 0; i < count; ++i) {
        labels = std::max(labels, style.textWidth(displayText(block.colLabels[i]), em, Face::Bold));
        numbers = std::max(numbers, style.textWidth(displayText(block.text(0, i)), em) + 0.5 * em);
    }
    labels =
        std::clamp(labels + 2, 0.3 * area.width(), std::max(area.width() - numbers - 2.2 * em, 0.3 * area.width()));
    const QColor tone = style.colourOf(list.role);
    const bool negatives = std::ranges::min(block.numbers.values()) < 0;
    for (int i = 0; i < count; ++i) {
        const std::string key = fmt::format("ranking/{}/{}", block.id, i);
        const QRectF line(area.left(), area.top() + 1.9 * em + i * pitch, area.width(), pitch);
        const bool marked = block.colLabels[i] == list.marked;
        picture.whole(key, {line.topLeft(), QSizeF(labels, pitch)}, displayText(block.colLabels[i]), em,
                      marked ? tone : style.ink, Qt::AlignRight, marked ? Face::Bold : Face::Sans);
        const QRectF track(line.left() + labels + 0.5 * em, line.center().y() - 0.55 * em,
                           line.width() - labels - numbers - 0.7 * em, 1.1 * em);
        if (list.full > 0) {
            const double zero = negatives ? track.center().x() : track.left();
            const double share = std::min(std::abs(block.numbers(0, i)) / list.full, 1.0);
            const double length = std::max(share * (track.right() - zero), 1.5);
            picture.box(key + "/track", track, style.panel);
            picture.box(key + "/bar",
                        {block.numbers(0, i) < 0 ? zero - length : zero, track.top(), length, track.height()}, tone);
            if (negatives)
                picture.line(key + "/zero", {zero, line.top()}, {zero, line.bottom()}, style.ink, 1);
        }
        addMapNumber(picture, moment, {block.id, 0, i},
                     {list.full > 0 ? line.right() - numbers : track.left() + 0.3 * em, line.center().y() - 0.65 * em,
                      numbers, 1.3 * em},
                     em, style.ink);
    }
}

} // namespace attnlab
