#include "ui/figures/stage/stage_layout.h"

namespace attnlab {
namespace {

/// The blocks of one stage that have the same columns.
using FootCard = std::vector<const Block*>;

constexpr int mostFootCells = 6;

double footCellEms(const DrawingStyle& style, const FootCard& card)
{
    double ems = 0;
    for (const Block* block : card)
        ems =
            std::max({ems, cellEms(style, *block), std::min(style.widest(block->colLabels, 1, Face::Bold) + 0.5, 7.0)});
    return ems;
}

double footCardEms(const DrawingStyle& style, const FootCard& card, double em)
{
    const int cols = card.back()->numbers.cols();
    const double content = cols > mostFootCells ? 9 : footCellEms(style, card) * cols;
    return std::max(content + 3, 1.8 + (4 * style.legible(0.8 * em) +
                                        style.legible(0.85 * em) * style.formulaEms(headingOf(*card.back()))) /
                                           em);
}

void addFootCard(const StageCanvas& canvas, const FootCard& card, const QRectF& rect)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const Block& last = *card.back();
    const bool known = moment.knows(last);
    const StageNote& stage = moment.sheet.stages[last.stage];
    const QString name = displayText(stage.focus.block == last.id ? stage.stage.label() : last.caption);
    picture.box("card/" + last.id, rect.toRect(), noColour, style.rule, 0.35 * em).dashed = !known;
    const QRectF title(rect.left() + 0.6 * em, rect.top() + 0.1 * em, rect.width() - 1.2 * em, 1.5 * em);
    // In a narrow card the formula says it alone.
    const double nameWidth = style.textWidth(name, style.legible(0.8 * em)) + 0.5 * em;
    const bool named = nameWidth + style.formulaEms(headingOf(last)) * style.legible(0.6 * em) <= title.width();
    if (named)
        picture.text("caption/" + last.id, title, name, 0.8 * em, known ? style.muted : style.ghost, Qt::AlignLeft);
    picture.mathOrGhost("heading/" + last.id, title.adjusted(named ? nameWidth : 0, 0, 0, 0), headingOf(last),
                        0.85 * em, known, Qt::AlignRight);
    const QRectF body(QPointF(title.left(), title.bottom()), QPointF(title.right(), rect.bottom() - 0.3 * em));
    if (!known) {
        picture.text("ghost/" + last.id, body, QStringLiteral("?"), 1.3 * em, style.ghost);
        return;
    }

    const int cols = last.numbers.cols();
    const bool strip = cols > mostFootCells;
    const int lines = sizeOf(card) + (last.colLabels.empty() ? 0 : 1);
    const double height = std::min(body.height() / lines, layout.cellHeight);
    const double room = body.width() - 1.5 * em;
    const double width = strip || !last.colLabels.empty() ? room : std::min(room, footCellEms(style, card) * cols * em);
    const double pixels = std::min(em, height / 1.28);
    QRectF line(body.left() + 1.5 * em + (room - width) / 2, body.center().y() - lines * height / 2, width, height);
    if (!last.colLabels.empty()) {
        const double pitch = line.width() / sizeOf(last.colLabels);
        for (int col = 0; col < sizeOf(last.colLabels); ++col)
            addColumnLabel(picture, blocks.keyOf(last, fmt::format("label/{}", col)),
                           {line.left() + col * pitch + 2, line.top(), pitch - 4, line.height()},
                           displayText(last.colLabels[col]), pixels, last, col);
        line.translate(0, height);
    }
    for (const Block* block : card) {
        picture.math(blocks.keyOf(*block, "symbol"), {line.left() - 1.7 * em, line.top(), 1.4 * em, height},
                     block->tex(), pixels, style.ink, Qt::AlignRight);
        RowLook look{line, pixels, strip};
        if (block->from == moment.panel().context)
            look.entry =
                QRectF(layout.columns.back().left, layout.totalTop, layout.columns.back().width, layout.cellHeight);
        else if (block == card.front())
            look.entry = line.translated(-rect.width() * 0.7, 0);
        blocks.addRow(*block, 0, look);
        line.translate(0, height);
    }
}

} // namespace

void addColumnLabel(Picture& picture, std::string key, const QRectF& rect, const QString& label, double pixels,
                    const Block& block, int col)
{
    const bool chosen = col == block.chosen;
    const QColor ink = chosen ? picture.style.colourOf(block.role) : picture.style.ink;
    picture.whole(std::move(key), rect, label, pixels, ink, Qt::AlignHCenter, chosen ? Face::Bold : Face::Sans)
        .target = {block.choose ? Target::Kind::Choice : Target::Kind::None, {block.id, 0, col}};
}

void addOutputWords(Picture& picture, const Moment& moment, const QRectF& line, double em, double entryTop)
{
    if (!moment.showsOutput() || (picture.style.onSlide && (moment.sheet.output->empty() ||
                                                            moment.stage() < moment.sheet.output->front().stage)))
        return;
    const DrawingStyle& style = picture.style;
    const std::vector<OutputWord>& words = *moment.sheet.output;
    const double labelRight = line.left() - 0.6 * em;
    const auto widthOf = [&](const OutputWord& word) {
        return std::clamp(style.textWidth(displayText(word.text), 1.05 * em) + 0.9 * em, 1.8 * em, 9 * em);
    };
    int first = sizeOf(words);
    for (double used = 0; first > 0 && (used += widthOf(words[first - 1]) + 0.25 * em) < line.width();)
        --first;
    picture.text("output", {QPointF(0, line.top()), QPointF(labelRight, line.bottom())},
                 first > 0 ? qsay("output …") : qsay("output"), 0.8 * em, style.muted, Qt::AlignRight);
    double x = line.left();
    for (int i = first; i < sizeOf(words); ++i) {
        const OutputWord& word = words[i];
        const QRectF rect = QRectF(x, line.top(), widthOf(word), line.height()).toRect();
        x += rect.width() + 0.25 * em;
        if (moment.stage() < word.stage) {
            if (!style.onSlide)
                picture
                    .box("output/next", {rect.topLeft(), QSizeF(2.4 * em, rect.height())}, noColour, style.ghost,
                         0.25 * em)
                    .dashed = true;
            continue;
        }
        Mark& chip = picture.whole(fmt::format("output/{}", i), rect, displayText(word.text), 1.05 * em, style.ink,
                                   Qt::AlignHCenter, word.forced ? Face::Bold : Face::Sans);
        chip.boxed(word.forced ? style.tint(style.highlighter, 0.5) : style.panel, word.forced ? style.ink : style.rule,
                   0.25 * em);
        chip.entry = rect.translated(0.7 * line.right() - x, entryTop - line.top());
    }
}

void addFoot(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    std::vector<FootCard> cards;
    for (const Block* block : moment.lane(Lane::Foot)) {
        if (moment.scoreIsOpen())
            break; // the opened score would cut through the cards

        if (cards.empty() || cards.back().back()->stage != block->stage ||
            cards.back().back()->colLabels != block->colLabels)
            cards.emplace_back();
        cards.back().push_back(block);
    }
    double wanted = 0;
    for (const FootCard& card : cards)
        wanted += footCardEms(style, card, em);
    const double gap = 0.6 * em;
    const double room = layout.area.width() - gap * (sizeOf(cards) - 1);
    const double scale = std::min(room / std::max(wanted, 1.0), 1.7 * em);
    double x = layout.area.left() + (room - wanted * scale) / 2;
    for (const FootCard& card : cards) {
        const QRectF rect(x, layout.footTop + 0.1 * em, footCardEms(style, card, em) * scale,
                          (stage_ems::foot - 0.2) * em);
        addFootCard(canvas, card, rect);
        x = rect.right() + gap;
    }
    const QRectF line(
        QPointF(std::min(layout.labelRight, layout.area.left() + 7 * em) + 0.6 * em, layout.outputTop + 0.25 * em),
        QPointF(layout.area.right(), layout.outputTop + 1.9 * em));
    addOutputWords(picture, moment, line, em, layout.footTop + 1.5 * em);
}

} // namespace attnlab
