#include "ui/figures/heatmap_cells.h"

#include "core/base/number_text.h"
#include "ui/figures/block_marks.h"
#include "ui/figures/paint.h"

#include <QPaintEngine>
#include <QPainter>

namespace attnlab {
namespace {

constexpr int mostScreenRectangles = 96 * 96;
constexpr int mostVectorRectangles = 512 * 512;

/// 0 if the numbers do not fit.
int numberPixelsOf(const HeatmapFrame& frame)
{
    if (!frame.isZoomed())
        return frame.layout.numberPixels;
    const Heatmap& map = frame.later;
    const QSizeF cell = frame.cellRect(0, 0).size();
    const double ems = textWidth(QString::fromStdString(numberText(map.low, map.moment->view.decimals)), 1);
    const double fitted = std::min({1.1 * frame.layout.em, 0.62 * cell.height(), cell.width() / (ems + 0.5)});
    return fitted >= legible(10) ? static_cast<int>(fitted) : 0;
}

void paintCell(QPainter& painter, const HeatmapFrame& frame, int row, int col, bool parted, int numberPixels)
{
    const Heatmap& before = frame.sameShape() ? frame.earlier : frame.later;
    const Heatmap& nearer = frame.fraction < 0.5 ? before : frame.later;
    // Large cells are parted by white; small ones overlap slightly, or viewers show seams.
    const QRectF whole = frame.cellRect(row, col);
    const QRectF rect =
        parted ? QRectF(QPointF(whole.topLeft().toPoint()), QPointF(whole.bottomRight().toPoint() - QPoint(1, 1)))
               : whole.adjusted(0, 0, 0.3, 0.3);
    const QColor fill = mixed(before.cellColour(row, col), frame.later.cellColour(row, col), frame.fraction);
    painter.fillRect(rect, fill);
    if (nearer.blocked(row, col)) {
        painter.setRenderHint(QPainter::Antialiasing);
        paintHatching(painter, rect, colour::ghost);
        painter.setRenderHint(QPainter::Antialiasing, false);
    } else if (numberPixels > 0 && nearer.known(row)) {
        const QString text = nearer.text(row, col);
        const double fitted = (rect.width() - 2) / textWidth(text, 1); // an import's numbers may be of any size
        paintText(painter, rect, text, std::min(numberPixels, static_cast<int>(fitted)), inkOn(fill));
    }
}

void paintNoVisibleKey(QPainter& painter, const HeatmapFrame& frame, int row)
{
    const HeatmapLayout& layout = frame.layout;
    const QString note = QStringLiteral("no visible key");
    const QRectF line = frame.rowRect(row);
    const int pixels =
        static_cast<int>(std::min({layout.em * 0.9, 0.7 * line.height(), line.width() / (textWidth(note, 1) + 0.6)}));
    if (pixels < legible(9))
        return;
    QRectF plate(0, 0, textWidth(note, pixels) + 0.5 * pixels, 1.3 * pixels);
    plate.moveCenter(line.center());
    painter.fillRect(plate, colour::paper);
    paintText(painter, plate, note, pixels, colour::ink);
}

void addNotFiniteKey(Picture& picture, const HeatmapFrame& frame, double pixels)
{
    const double em = frame.layout.em;
    QRectF sample(frame.layout.cells.left(), frame.layout.cells.bottom() + 0.6 * em, em, em);
    for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
        const std::string name = numberText(value, 0);
        const double width = textWidth(displayText(name), pixels) + 0.7 * em;
        picture.box("sample/" + name, sample, frame.later.colourAt(value));
        picture.text(name, {sample.right() + 0.3 * em, sample.top(), width, em}, displayText(name), pixels,
                     colour::muted, Qt::AlignLeft);
        sample.translate(1.3 * em + width, 0);
    }
}

Picture highlightOf(const Heatmap& map, const HeatmapFrame& frame)
{
    const HeatmapLayout& layout = frame.layout;
    Picture picture;
    if (map.rows != layout.rows || map.cols != layout.cols || map.rows == 0)
        return picture;
    const Moment& moment = *map.moment;
    if (const int row = moment.step().row; !moment.view.finished && frame.part.contains(frame.part.left(), row) &&
                                           moment.step().weightStage(moment.view.site) >= 0) {
        const double pen = std::max(2.0, std::round(layout.em / 7));
        const QRectF line = frame.rowRect(row);
        if (line.height() < 4) { // a frame would hide the row, so it is pointed at from both ends
            for (const double x : {line.left() - 3 * pen, line.right()})
                picture.box(x < line.left() ? "row/left" : "row/right", {x, line.center().y() - pen, 3 * pen, 2 * pen},
                            colourOf(Role::Weight));
        } else {
            picture.box("row/halo", line.adjusted(0, 1, -1, -2), colour::none, colour::paper).pen = 1;
            picture.box("row", line.adjusted(-pen, -pen + 1, pen - 1, pen - 2), colour::none, colourOf(Role::Weight))
                .pen = pen;
        }
    }
    for (const Cell& operand : moment.operands)
        if (const auto cell = moment.siteCellOf(operand); cell && frame.part.contains(cell->key, cell->query))
            addOperandFrame(picture, fmt::format("{}/{}", cell->query, cell->key),
                            frame.cellRect(cell->query, cell->key).adjusted(2, 2, -3, -3), layout.em);
    if (const auto cell = moment.selectedSiteCell(); cell && frame.part.contains(cell->key, cell->query)) {
        QRectF rect = frame.cellRect(cell->query, cell->key).adjusted(1, 1, -2, -2);
        if (std::min(rect.width(), rect.height()) < 4)
            rect.adjust(-5, -5, 6, 6);
        picture.box("halo", rect, colour::none, colour::paper).pen = 2;
        addSelectionFrame(picture, rect, layout.em);
    }
    return picture;
}

} // namespace

QRectF HeatmapFrame::cellRect(int row, int col) const
{
    const QSizeF cell(1.0 * layout.cells.width() / part.width(), 1.0 * layout.cells.height() / part.height());
    return {layout.cells.topLeft() + QPointF((col - part.left()) * cell.width(), (row - part.top()) * cell.height()),
            cell};
}

std::optional<SiteCell> HeatmapFrame::cellAt(QPointF point) const
{
    HeatmapLayout inView = layout;
    inView.rows = part.height();
    inView.cols = part.width();
    const std::optional<SiteCell> cell = inView.cellAt(point);
    return cell ? std::optional(SiteCell{part.top() + cell->query, part.left() + cell->key}) : std::nullopt;
}

bool HeatmapFrame::cellsChange() const
{
    if (!sameShape() || later.rows == 0)
        return false;
    const Moment& a = *earlier.moment;
    const Moment& b = *later.moment;
    return part.width() * part.height() <= mostScreenRectangles &&
           (&a.site() != &b.site() || a.view.scores != b.view.scores || earlier.progress != later.progress);
}

void paintHeatmapCells(QPainter& painter, const HeatmapFrame& frame)
{
    const Heatmap& map = frame.later;
    const HeatmapLayout& layout = frame.layout;
    if (map.rows == 0)
        return;
    const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
    painter.setRenderHint(QPainter::Antialiasing, false);
    const QRect& part = frame.part;
    if (part.width() * part.height() > (raster ? mostScreenRectangles : mostVectorRectangles)) {
        // Where cells must be pooled anyway, a patch of 2 × 2 pixels is easier to see than one.
        QSize pixels = painter.deviceTransform().mapRect(layout.cells).size();
        pixels = {pixels.width() / (raster && part.width() > pixels.width() ? 2 : 1),
                  pixels.height() / (raster && part.height() > pixels.height() ? 2 : 1)};
        painter.drawImage(layout.cells, frame.pooled.image(map, part, pixels));
        return;
    }
    const QSizeF cell = frame.cellRect(0, 0).size();
    const int numberPixels = numberPixelsOf(frame);
    for (int row = part.top(); row <= part.bottom(); ++row) {
        for (int col = part.left(); col <= part.right(); ++col)
            paintCell(painter, frame, row, col, std::min(cell.width(), cell.height()) >= 12, numberPixels);
        if (map.noVisibleKey(row))
            paintNoVisibleKey(painter, frame, row);
    }
}

void paintHeatmapLegend(QPainter& painter, const HeatmapFrame& frame)
{
    const Heatmap& map = frame.later;
    const HeatmapLayout& layout = frame.layout;
    const double em = layout.em;
    if (map.rows == 0)
        return;
    Picture picture;
    if (const QString& title = map.options.title; !title.isEmpty())
        picture.text("title", layout.title, title,
                     std::clamp(layout.title.width() / textWidth(title, 1, Face::Bold), 0.7 * em, 1.05 * em),
                     colour::ink, Qt::AlignHCenter, Face::Bold);
    if (map.options.legend) {
        const QRectF bar = layout.legend;
        constexpr int bands = 96;
        painter.setRenderHint(QPainter::Antialiasing, false);
        for (int i = 0; i < bands; ++i)
            painter.fillRect(QRectF(bar.left(), bar.top() + bar.height() * i / bands, bar.width(),
                                    bar.height() / bands + (i + 1 < bands ? 0.5 : 0)),
                             map.colourAt(std::lerp(map.high, map.low, i / (bands - 1.0))));
        const double pixels = std::max(legible(12), 0.75 * em);
        picture.text("meaning", {bar.left() - 0.2 * em, bar.top() - 1.9 * pixels, 4 * pixels, 1.2 * pixels},
                     map.moment->view.scores ? "score" : "weight", pixels, colour::muted, Qt::AlignLeft);
        if (map.anyBlocked) {
            const QRectF sample(layout.cells.left(), layout.cells.bottom() + 0.6 * em, em, em);
            picture.box("sample", sample, colour::paper, colour::ghost).hatched = true;
            picture.text("blocked", {sample.right() + 0.4 * em, sample.top(), 6 * em, em}, "blocked", pixels,
                         colour::muted, Qt::AlignLeft);
        }
        if (map.anyNotFinite)
            addNotFiniteKey(picture, frame, pixels);
    }
    paintPicture(painter, picture);
}

void paintHeatmapHighlight(QPainter& painter, const HeatmapFrame& frame)
{
    paintPicture(painter, blend(highlightOf(frame.earlier, frame), highlightOf(frame.later, frame), frame.fraction));
}

} // namespace attnlab
