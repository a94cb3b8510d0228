#include "core/base/names.h"
#include "ui/figures/stage/stage_layout.h"

namespace attnlab {
namespace {

constexpr double openedLineEms = 1.5;
constexpr double openedGapEms = 0.22;
constexpr double openedTitleEms = 3.5;
constexpr double thumbnailLines = 2;

struct OpenedPlan {
    double labelEms = 0;
    double numbersEms = 0;
    double heightEms = openedTitleEms + 0.6;
    bool strips = false;
    int mostRows = 0; ///< a taller matrix becomes a thumbnail

    bool asStrip(const Block& block) const { return strips || block.numbers.rows() > mostRows; }
    double linesOf(const Block& block) const
    {
        return asStrip(block) ? std::min<double>(block.numbers.rows(), thumbnailLines) : block.numbers.rows();
    }
    double emIn(const QSizeF& room) const
    {
        return std::min(room.width() / (labelEms + numbersEms + 1.8), room.height() / heightEms);
    }
};

OpenedPlan planOpened(const DrawingStyle& style, const std::vector<const Block*>& lines, bool strips, int mostRows)
{
    OpenedPlan plan{.strips = strips, .mostRows = mostRows};
    for (const Block* block : lines) {
        plan.labelEms = std::max(plan.labelEms, style.formulaEms(headingOf(*block)));
        plan.numbersEms = std::max(plan.numbersEms, strips ? 11 : cellEms(style, *block) * block->numbers.cols());
        plan.heightEms += plan.linesOf(*block) * openedLineEms + openedGapEms;
    }
    return plan;
}

} // namespace

void addOpenedScore(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, stageEm] = canvas;
    const std::vector<const Block*> lines = moment.lane(Lane::Opened);
    const ColumnPlace& scores = *layout.column(moment.panel().scores);
    const double bottom = moment.sheet.output ? layout.outputTop : layout.area.bottom();
    const double left = std::min(scores.right() + 1.3 * stageEm, layout.area.right() - 0.4 * layout.area.width());
    const QRectF card(QPointF(left, layout.area.top()), QPointF(layout.area.right() + 0.3 * stageEm, bottom));

    const double smallest = style.legible(std::min(stageEm, std::max(12.0, 0.6 * stageEm)));
    OpenedPlan plan = planOpened(style, lines, false, 16);
    if (plan.emIn(card.size()) < smallest)
        plan = planOpened(style, lines, false, 2);
    if (plan.emIn(card.size()) < smallest)
        plan = planOpened(style, lines, true, 2);
    const double em = std::floor(std::min(stageEm, plan.emIn(card.size())));
    const double width = plan.strips ? card.width() - (plan.labelEms + 1.8) * em : plan.numbersEms * em;

    const QColor tone = style.tint(style.colourOf(Role::Weight), 0.5);
    Mark& back = picture.box("opened", card.toRect(), style.paper, tone, 0.4 * stageEm);
    back.pen = 1.5;
    back.target = {Target::Kind::Cover};
    double y = card.center().y() - plan.heightEms * em / 2 + 0.3 * em;
    const bool random = std::ranges::any_of(lines, [](const Block* block) { return !block->note.empty(); });
    const std::string key = inQuotes(moment.panel().keyLabels[moment.panel().key]);
    picture.text(
        "opened/title", {card.left() + em, y, card.width() - 2 * em, 1.3 * em},
        displayText(random ? say("the score of {key}, random parameters", key) : say("the score of {key}", key)),
        std::max(0.85 * em, smallest), style.muted);
    picture.math("opened/formula", {card.left() + 0.6 * em, y + 1.3 * em, card.width() - 1.2 * em, 2 * em},
                 headingOf(*scores.block), 1.05 * em);
    y += openedTitleEms * em;

    const double x = card.center().x() - (width - (plan.labelEms + 0.6) * em) / 2;
    int widest = 1;
    for (const Block* block : lines)
        widest = std::max(widest, block->numbers.cols());
    for (const Block* block : lines) {
        const QRectF rect(x, y, width * block->numbers.cols() / widest, plan.linesOf(*block) * openedLineEms * em);
        picture.math("opened/" + block->id, {QPointF(card.left(), rect.top()), QPointF(x - 0.6 * em, rect.bottom())},
                     headingOf(*block), em, style.ink, Qt::AlignRight);
        blocks.addMatrix(*block, {rect, em, plan.asStrip(*block)});
        y = rect.bottom() + openedGapEms * em;
    }
}

} // namespace attnlab
