#include "ui/figures/variants/variant_figures.h"

namespace attnlab {

void addCostTable(Picture& picture, const Moment& moment, const QRectF& area)
{
    const DrawingStyle& style = picture.style;
    const CostTable& table = moment.sheet.cost.value();
    const Block& cost = moment.sheet.block("cost");
    const int rows = cost.numbers.rows();
    const double em = std::floor(std::max({style.floor, 12.0, std::min(area.width() / 46, area.height() / 19)}));
    const double small = style.legible(0.8 * em);
    const double names = 13.5 * em;
    const double column = (area.width() - names) / 3;
    const double pitch = (area.height() - 2.9 * em) / rows;
    const std::array roles{Role::Score, Role::Weight, Role::Key};
    const std::array notes{qsay("and one layer"), qsay("for the whole text"), qsay("for one text")};
    for (int c = 0; c < 3; ++c) {
        const QRectF head(area.left() + names + c * column, area.top(), column - 0.8 * em, 1.4 * em);
        picture.whole(fmt::format("head/{}", c), head, displayText(cost.colLabels[c]), em, style.colourOf(roles.at(c)),
                      Qt::AlignLeft, Face::Bold);
        picture.whole(fmt::format("note/{}", c), head.translated(0, 1.25 * em), notes.at(c), small, style.muted,
                      Qt::AlignLeft);
    }
    for (int r = 0; r < rows; ++r) {
        const std::string key = fmt::format("row/{}", r);
        const QRectF line(area.left(), area.top() + 2.9 * em + r * pitch, area.width(), pitch);
        picture.box(key, line, r == moment.stage() ? style.panel : noColour).target =
            Target::of(Target::Kind::Position, Stretch{r + 1});
        picture.box(key + "/rule", topLine(line, 1), style.rule);
        const QRectF upper(line.left() + 0.4 * em, line.center().y() - 1.3 * em, names - 0.8 * em, 1.4 * em);
        const QString name = displayText(cost.rowLabels[r]);
        picture.whole(key + "/name", upper, name, em, style.ink, Qt::AlignLeft, Face::Bold);
        picture.whole(key + "/detail", upper.translated(0, 1.25 * em), displayText(table.details[r]), small,
                      style.muted, Qt::AlignLeft);
        if (const double used = style.textWidth(name, em, Face::Bold) + 0.5 * em; r == table.published)
            picture.whole("published", upper.adjusted(used, 0, 0.3 * em, 0), displayText(table.model), small,
                          style.colourOf(Role::Query), Qt::AlignLeft);
        for (int c = 0; c < 3; ++c) {
            double largest = 1;
            for (int other = 0; other < rows; ++other)
                largest = std::max(largest, cost.numbers(other, c));
            const QRectF cell(area.left() + names + c * column, upper.top(), column - 1.2 * em, 1.5 * em);
            const Cell own{"cost", r, c};
            const std::string id = fmt::format("{}/{}", key, c);
            picture
                .box(id + "/frame",
                     {cell.left() - 0.2 * em, cell.top(), style.formulaEms(table.texts[r].at(c)) * 1.1 * em + 0.4 * em,
                      cell.height()},
                     moment.focus == own ? style.tint(style.highlighter, 0.45) : noColour, noColour, 0.2 * em)
                .target = {Target::Kind::Number, own};
            picture.math(id, cell, table.texts[r].at(c), 1.1 * em, style.ink, Qt::AlignLeft);
            if (cost.numbers(r, c) > 0)
                picture.box(id + "/bar",
                            {cell.left(), cell.bottom() + 0.2 * em,
                             std::max(cell.width() * cost.numbers(r, c) / largest, 2.0), 0.6 * em},
                            style.colourOf(roles.at(c)));
        }
    }
}

} // namespace attnlab
