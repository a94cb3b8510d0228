#include "core/attention/mask.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/stage/stage_layout.h"

namespace attnlab {
namespace {

QRectF rowBand(const StageLayout& layout, int row, int count = 1)
{
    const double left = std::max(layout.area.left() - 0.2 * layout.em, layout.labelLeft - 0.2 * layout.em);
    const double top = layout.rowsTop + (row - layout.firstRow) * layout.pitch;
    return {QPointF(left, top), QPointF(layout.columns.back().right() + 0.7 * layout.em, top + count * layout.pitch)};
}

void addHead(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const ColumnPlace& first = layout.columns.front();
    const bool settings = !moment.panel().attends;
    double x = settings ? layout.area.left() + 2 * em : first.left;
    const auto next = [&, top = layout.headTop + 0.2 * em, height = layout.cellHeight](double width, double gap) {
        return QRectF(std::exchange(x, x + width + gap), top, width, height);
    };
    for (const Block* block : moment.lane(Lane::Head)) {
        const int cols = block->numbers.cols();
        const double cellsWidth = std::max(cellEms(style, *block) * em,
                                           first.strip || settings ? 0 : first.width / first.block->numbers.cols()) *
                                  cols;
        const bool strip = cols > 2 && (first.strip || cellsWidth > 0.6 * layout.area.width());
        const QRectF rect = next(strip ? first.width : cellsWidth, 0.5 * em);
        blocks.addRow(*block, 0, {rect, em, strip});
        if (!block->note.empty()) {
            const QRectF place(QPointF(0, rect.top()), QPointF(layout.labelRight, rect.bottom()));
            Mark& mark = picture.whole("note/" + block->note, place.adjusted(2, 0, 0, 0), displayText(block->note),
                                       0.8 * em, style.muted, Qt::AlignRight);
            if (moment.sheet.output)
                mark.entry = place.translated(3 * em, layout.outputTop - place.top());
        }
        const QColor ink = moment.knows(*block) ? style.colourOf(block->role) : style.ghost;
        const QString caption = displayText(block->caption);
        picture.text("caption/" + block->id, next(style.textWidth(caption, style.legible(0.9 * em)), 0.3 * em), caption,
                     0.9 * em, ink, Qt::AlignLeft);
        picture.math("symbol/" + block->id, next(style.formulaEms(block->tex()) * em + 2, 1.2 * em), block->tex(), em,
                     ink, Qt::AlignLeft);
    }
    for (const ColumnPlace& column : layout.columns)
        if (const double room = layout.area.right() - x; !column.headingFits && room > 8 * em && !moment.scoreIsOpen())
            picture.mathOrGhost("long/" + column.block->id, next(room, 0).adjusted(0, -0.3 * em, 0, 0.3 * em),
                                headingOf(*column.block), 0.95 * em, moment.knows(*column.block), Qt::AlignRight);
}

void addHeadings(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    for (const ColumnPlace& column : layout.columns) {
        const Block& block = *column.block;
        const bool known = moment.knows(block);
        const QRectF caption(column.left + (column.width - column.headingWidth) / 2, layout.headingTop,
                             column.headingWidth, stage_ems::caption * em);
        const QRectF heading(caption.bottomLeft(), QSizeF(caption.width(), stage_ems::heading * em));
        const bool noted = known && !block.note.empty();
        picture.text("caption/" + block.id, caption.translated(0, -0.1 * em),
                     displayText(noted ? block.note : block.caption), std::max(0.75 * em, std::min(em, 12.0)),
                     noted   ? style.warning
                     : known ? style.muted
                             : style.ghost);
        picture.mathOrGhost("heading/" + block.id, heading.adjusted(0, 0.06 * em, 0, -0.1 * em),
                            column.headingFits ? headingOf(block) : block.tex(block.style == Style::Bars ? "" : "j"),
                            0.95 * em, known);
    }
}

void addWindowBand(const StageCanvas& canvas, const WindowNote& window)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const int first = std::max(layout.firstRow, static_cast<int>(std::ceil(window.centre - window.radius)));
    const int last = std::min(layout.firstRow + layout.rowCount - 1, static_cast<int>(window.centre + window.radius));
    if (last < first)
        return;
    const QColor tone = style.colourOf(Role::Query);
    picture.box("window", rowBand(layout, first, last - first + 1), style.tint(tone, 0.07), tone, 0.3 * em).pen = 1.5;
}

/// Drawn over the bars that it multiplies, on their scale.
void addGaussian(const StageCanvas& canvas, const WindowNote& window, const ColumnPlace& bars)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const Window shape{.radius = window.radius};
    const double track = bars.width - (cellEms(style, *bars.block) + 0.2) * em;
    constexpr int samples = 96;
    QPolygonF curve;
    for (int i = 0; i <= samples; ++i) {
        const double rows = 1.0 * layout.rowCount * i / samples;
        curve << QPointF(bars.left + track * shape.gaussian(0, layout.firstRow + rows - 0.5 - window.centre),
                         layout.rowsTop + rows * layout.pitch);
    }
    picture.path("gaussian", curve, noColour, style.colourOf(Role::Query), std::max(2.0, em / 12));
}

void addLink(const StageCanvas& canvas, const ColumnPlace& from, const ColumnPlace& to, int row)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const double y = layout.rowRect(from, row).center().y();
    const std::string key = blocks.keyOf(*to.block, fmt::format("link/{}", row));
    if (to.block->stage < 0) {
        if (from.block->style == Style::Bars && moment.stage() > from.block->stage)
            picture.text(key, QRectF(from.right(), y - em, to.left - from.right(), 2 * em), QStringLiteral("×"), em,
                         style.muted);
        return;
    }
    const bool follows = to.block->from == from.block->id || from.block->role == Role::Weight;
    if (!follows || !moment.knows(*to.block, row))
        return;
    // After the weights, an arrow is as thick as its weight.
    const Block* weights = moment.sheet.find(moment.panel().weights);
    const bool weighted = weights != nullptr && to.block->stage > weights->stage;
    const double pen = em * (weighted ? 0.04 + 0.17 * weights->numbers(row, 0) : 0.055);
    picture.arrow(key, {from.right() + 0.3 * em, y}, {to.left - 0.3 * em, y},
                  weighted ? style.colourOf(to.block->role) : style.muted, std::max(pen, 1.0));
}

void addKeyRow(const StageCanvas& canvas, int row)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const QRectF band = rowBand(layout, row);
    const Block* scores = moment.sheet.find(moment.panel().scores);
    const bool blocked = scores != nullptr && scores->maskedAt(moment.stage(), row, 0);
    const QRectF place(QPointF(band.left() + 0.2 * em, band.top()), QPointF(layout.labelRight, band.bottom()));
    Mark& word = picture.text(fmt::format("word/{}", row), place,
                              axisWord(moment.panel().keyLabels[row], moment.panel().rareKeys.contains(row)), 1.05 * em,
                              blocked ? style.muted : style.ink, Qt::AlignRight);
    word.target = {Target::Kind::Word, {moment.panel().keys, row}};
    if (blocked)
        picture.line(fmt::format("struck/{}", row),
                     {place.right() - style.textWidth(word.text, word.pixels) - 2, place.center().y() + 0.08 * em},
                     {place.right() + 2, place.center().y() + 0.08 * em}, style.warning, std::max(1.5, em / 14));

    for (const ColumnPlace& column : layout.columns) {
        RowLook look{layout.rowRect(column, row), em, column.strip};
        if (const ColumnPlace* origin = layout.column(column.block->from))
            look.entry = layout.rowRect(*origin, row);
        blocks.addRow(*column.block, row, look);
        if (&column != &layout.columns.front())
            addLink(canvas, *(&column - 1), column, row);
    }
}

void addTotals(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    for (const Block* block : moment.lane(Lane::Total)) {
        const ColumnPlace& column = *layout.column(block->from);
        const bool known = moment.knows(*block);
        QRectF rect(column.left, std::round(layout.totalTop + 0.45 * em), column.width, layout.cellHeight);
        if (block->style == Style::Number) {
            rect.setLeft(rect.right() - cellEms(style, *column.block) * em);
            if (known) {
                picture.math("symbol/" + block->id, {rect.left() - 1.2 * em, rect.top(), 1.2 * em, rect.height()},
                             block->tex(), 0.8 * em, style.muted);
                blocks.addRow(*block, 0, {rect, 0.85 * em});
            }
            continue;
        }
        const double y = std::round(layout.totalTop + 0.15 * em);
        const bool isSum = block->from == moment.panel().weighted;
        if (!isSum)
            picture.text("caption/" + block->id, {QPointF(0, rect.top()), QPointF(layout.labelRight, rect.bottom())},
                         displayText(block->caption), 0.9 * em, style.colourOf(block->role), Qt::AlignRight);
        else
            picture.line("rule/" + block->id, {rect.left() - 0.2 * em, y}, {rect.right() + 0.2 * em, y},
                         known ? style.ink : style.rule, std::max(1.0, std::round(em / 14)));
        picture.mathOrGhost("symbol/" + block->id, {rect.right() + 0.4 * em, rect.top(), 1.9 * em, rect.height()},
                            block->tex(), 1.05 * em, known, Qt::AlignLeft);
        blocks.addRow(*block, 0, {rect, em, column.strip});
        for (int row = layout.firstRow; isSum && moment.stage() == block->stage && layout.shows(row); ++row)
            blocks.addPassingRow(*column.block, row, {rect, em, column.strip, layout.rowRect(column, row)});
    }
}

void addScrollBar(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const double rows = sizeOf(moment.panel().keyLabels);
    const QRectF track(layout.columns.back().right() + 1.0 * em, layout.rowsTop, 0.3 * em,
                       layout.rowCount * layout.pitch);
    if (!moment.view.exported) {
        picture.box("scroll/track", track, style.panel, noColour, 0.15 * em);
        picture.box("scroll/thumb",
                    {track.left(), track.top() + track.height() * layout.firstRow / rows, track.width(),
                     std::max(4.0, track.height() * layout.rowCount / rows)},
                    style.ghost, noColour, 0.15 * em);
    }
    picture.text("scroll/range", {layout.area.left(), layout.totalTop, 14 * em, 1.4 * em},
                 qsay("keys {first} to {last} of {all}", layout.firstRow + 1, layout.firstRow + layout.rowCount, rows),
                 0.85 * em, style.muted, Qt::AlignLeft);
}

} // namespace

void addKeyRows(const StageCanvas& canvas)
{
    const auto& [picture, blocks, moment, layout, style, em] = canvas;
    const Panel& panel = moment.panel();
    const bool windowed = panel.window && moment.stage() >= panel.window->stage;
    if (windowed)
        addWindowBand(canvas, *panel.window);
    if (const Block* weights = moment.sheet.find(moment.panel().weights); weights != nullptr && layout.shows(panel.key))
        if (moment.view.key >= 0 || moment.scoreIsOpen() ||
            (!moment.view.impartial && moment.knows(*weights) && weights->numbers(panel.key, 0) > 0)) {
            const QColor tone = style.colourOf(Role::Weight);
            picture.box("focus-row", rowBand(layout, panel.key), style.tint(tone, 0.06), style.tint(tone, 0.4),
                        0.3 * em);
        }
    for (const ColumnPlace& column : layout.columns)
        if (const int row = column.block->chosen; layout.shows(row) && moment.knows(*column.block))
            picture.box("chosen-row", rowBand(layout, row), style.tint(style.highlighter, 0.25), style.ink, 0.3 * em);
    addHead(canvas);
    addHeadings(canvas);
    for (int row = layout.firstRow; layout.shows(row); ++row)
        addKeyRow(canvas, row);
    if (panel.keyLabels.empty())
        picture.text("no-keys", rowBand(layout, 0),
                     moment.view.exported ? qsay("no words") : qsay("no words yet: type a sentence under Inputs"),
                     0.9 * em, style.muted);
    if (windowed && panel.window->gaussian)
        addGaussian(canvas, *panel.window, *layout.column(moment.panel().weights));
    addTotals(canvas);
    if (layout.rowCount < sizeOf(panel.keyLabels))
        addScrollBar(canvas);
}

} // namespace attnlab
