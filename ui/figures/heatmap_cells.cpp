#include "ui/figures/heatmap_cells.h"

#include "ui/figures/block_marks.h"
#include "ui/figures/paint.h"

#include <QPaintEngine>
#include <QPainter>

namespace attnlab {
namespace {

constexpr int mostScreenRectangles = 96 * 96;
constexpr int mostVectorRectangles = 512 * 512;

/// Cells under a pixel are pooled by their largest size, so that a single bright one is not lost.
QImage pooledImage(const Heatmap& map, const QSize& pixels)
{
    QImage image(std::min(map.cols, pixels.width()), std::min(map.rows, pixels.height()), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x) {
            SiteCell best{y * map.rows / image.height(), x * map.cols / image.width()};
            double most = -1;
            for (int row = best.query, firstCol = best.key; row < (y + 1) * map.rows / image.height(); ++row)
                for (int col = firstCol; map.known(row) && col < (x + 1) * map.cols / image.width(); ++col)
                    if (const double size = std::abs(map.value(row, col)); size > most && !map.blocked(row, col)) {
                        most = size;
                        best = {row, col};
                    }
            image.setPixelColor(x, y, map.cellColour(best.query, best.key));
        }
    return image;
}

void paintCell(QPainter& painter, const HeatmapFrame& frame, int row, int col, bool parted)
{
    const Heatmap& before = frame.sameShape() ? frame.earlier : frame.later;
    const Heatmap& nearer = frame.fraction < 0.5 ? before : frame.later;
    // Large cells are parted by white; small ones overlap slightly, or viewers show seams.
    const QRectF whole = frame.layout.cellRect(row, col);
    const QRectF rect =
        parted ? QRectF(QPointF(whole.topLeft().toPoint()), QPointF(whole.bottomRight().toPoint() - QPoint(1, 1)))
               : whole.adjusted(0, 0, 0.3, 0.3);
    const QColor fill = mixed(before.cellColour(row, col), frame.later.cellColour(row, col), frame.fraction);
    painter.fillRect(rect, fill);
    if (nearer.blocked(row, col)) {
        painter.setRenderHint(QPainter::Antialiasing);
        paintHatching(painter, rect, colour::ghost);
        painter.setRenderHint(QPainter::Antialiasing, false);
    } else if (frame.layout.numberPixels > 0 && nearer.known(row)) {
        paintText(painter, rect, nearer.text(row, col), frame.layout.numberPixels, inkOn(fill));
    }
}

void paintNoVisibleKey(QPainter& painter, const HeatmapLayout& layout, int row)
{
    const QString note = QStringLiteral("no visible key");
    const QRectF line = layout.cellRect(row, 0).united(layout.cellRect(row, layout.cols - 1));
    const int pixels =
        static_cast<int>(std::min({layout.em * 0.9, 0.7 * line.height(), line.width() / (textWidth(note, 1) + 0.6)}));
    if (pixels < legible(9))
        return;
    QRectF plate(0, 0, textWidth(note, pixels) + 0.5 * pixels, 1.3 * pixels);
    plate.moveCenter(line.center());
    painter.fillRect(plate, colour::paper);
    paintText(painter, plate, note, pixels, colour::ink);
}

Picture highlightOf(const Heatmap& map, const HeatmapLayout& layout)
{
    Picture picture;
    if (map.rows != layout.rows || map.cols != layout.cols || map.rows == 0)
        return picture;
    const Moment& moment = *map.moment;
    if (const int row = moment.step().row;
        !moment.view.finished && row >= 0 && moment.step().stageIndex("normalize") >= 0) {
        const double pen = std::max(2.0, std::round(layout.em / 7));
        const QRectF line = layout.cellRect(row, 0).united(layout.cellRect(row, map.cols - 1));
        picture.box("row/halo", line.adjusted(0, 1, -1, -2), colour::none, colour::paper).pen = 1;
        picture.box("row", line.adjusted(-pen, -pen + 1, pen - 1, pen - 2), colour::none, colourOf(Role::Weight)).pen =
            pen;
    }
    for (const Cell& operand : moment.operands)
        if (const auto cell = moment.siteCellOf(operand))
            addOperandFrame(picture, fmt::format("{}/{}", cell->query, cell->key),
                            layout.cellRect(cell->query, cell->key).adjusted(2, 2, -3, -3), layout.em);
    if (const auto cell = moment.selectedSiteCell()) {
        const QRectF rect = layout.cellRect(cell->query, cell->key).adjusted(1, 1, -2, -2);
        picture.box("halo", rect, colour::none, colour::paper).pen = 2;
        addSelectionFrame(picture, rect, layout.em);
    }
    return picture;
}

} // namespace

bool HeatmapFrame::cellsChange() const
{
    if (!sameShape() || later.rows == 0)
        return false;
    const Moment& a = *earlier.moment;
    const Moment& b = *later.moment;
    return later.rows * later.cols <= mostScreenRectangles &&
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
    if (map.rows * map.cols > (raster ? mostScreenRectangles : mostVectorRectangles)) {
        painter.drawImage(layout.cells, pooledImage(map, painter.deviceTransform().mapRect(layout.cells).size()));
        return;
    }
    const QSizeF cell = layout.cellRect(0, 0).size();
    for (int row = 0; row < map.rows; ++row) {
        for (int col = 0; col < map.cols; ++col)
            paintCell(painter, frame, row, col, std::min(cell.width(), cell.height()) >= 12);
        if (map.noVisibleKey(row))
            paintNoVisibleKey(painter, layout, row);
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
    }
    paintPicture(painter, picture);
}

void paintHeatmapHighlight(QPainter& painter, const HeatmapFrame& frame)
{
    paintPicture(painter, blend(highlightOf(frame.earlier, frame.layout), highlightOf(frame.later, frame.layout),
                                frame.fraction));
}

} // namespace attnlab
