#include "core/base/number_text.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/heatmap/heatmap_layout.h"
#include "ui/figures/moment/block_marks.h"
#include "ui/figures/moment/figures.h"

#include <QFontMetricsF>

namespace attnlab {
namespace {

// More cells than these become an image.
constexpr int mostRasterCells = 96 * 96;
constexpr int mostVectorCells = 512 * 512;

/// The side of a point on which a label stands. Those that end in Up read upwards.
enum class LabelSide { Left, Right, Above, AboveUp, LeftUp };

struct HeatmapPen {
    const DrawingStyle& style;
    const Heatmap& map;
    const HeatmapLayout& layout;
    Picture& picture;
    const Moment& moment = *map.moment;
    QRect part = layout.part;
    double em = layout.em;

    void cells() const
    {
        picture.box("cells", layout.cells, noColour).target = Target::of(Target::Kind::SiteCells, part);
        if (part.width() * part.height() <= (style.vectors ? mostVectorCells : mostRasterCells)) {
            for (int row = part.top(); row <= part.bottom(); ++row)
                cellRow(row);
            for (int row = part.top(); row <= part.bottom(); ++row)
                rowTexts(row);
            return;
        }
        // Where cells must be pooled anyway, a patch of 2 × 2 pixels is easier to see than one.
        const auto patches = [&](int pixels, int count) {
            return !style.vectors && count > pixels ? pixels / 2 : pixels;
        };
        const QSize pixels = layout.cells.size() * style.density;
        const QSize most(patches(pixels.width(), part.width()), patches(pixels.height(), part.height()));
        picture.image("pooled", layout.cells, map.pooled(style, part, most), Mark::Shape::Bitmap);
    }

    void cellRow(int row) const
    {
        Mark& mark = picture.box(fmt::format("cells/{}", row), layout.rowRect(row), noColour);
        mark.shape = Mark::Shape::Cells;
        for (int col = part.left(); col <= part.right(); ++col) {
            mark.blocked.push_back(map.blocked(row, col));
            mark.colours.push_back(mark.blocked.back()   ? style.paper
                                   : map.known(row, col) ? map.colourAt(style, map.value(row, col))
                                                         : style.panel);
        }
    }

    void rowTexts(int row) const
    {
        for (int col = part.left(); col <= part.right() && layout.numberPixels > 0 && map.known(row); ++col) {
            if (map.blocked(row, col) || !map.known(row, col))
                continue;
            Mark& mark = picture.box(fmt::format("{}/{}", row, col), partedCell(layout.cellRect(row, col)), noColour);
            mark.text = map.text(row, col);
            const double fitted = (mark.rect.width() - 2) / style.textWidth(mark.text, 1); // imports are of any size
            mark.pixels = std::min(layout.numberPixels, static_cast<int>(fitted));
            const QColor fill = map.colourAt(style, map.value(row, col));
            mark.ink = inkOn(fill);
            // On a middle tone neither ink stands out, so the strokes must.
            mark.face = std::abs(qGray(fill.rgb()) - 125) < 35 ? Face::Bold : Face::Sans;
            mark.value = map.value(row, col);
            mark.decimals = moment.view.decimals;
        }
        if (!map.progress[row].masked || moment.site().numbers.visibleKeys(row) > 0)
            return;
        const QString note = qsay("no visible key");
        const QRectF line = layout.rowRect(row);
        const double pixels =
            std::floor(std::min({0.9 * em, 0.7 * line.height(), line.width() / (style.textWidth(note, 1) + 0.6)}));
        QRectF plate(0, 0, style.textWidth(note, pixels) + 0.5 * pixels, 1.3 * pixels);
        plate.moveCenter(line.center());
        if (pixels >= style.legible(9))
            picture.text(fmt::format("none/{}", row), plate, note, pixels, style.ink).fill = style.paper;
    }

    /// Sets a label in a box of whole pixels beside a point, and returns how far the box reaches from that point.
    double label(std::string key, const QString& text, double size, const QColor& ink, QPointF at, LabelSide side) const
    {
        if (text.isEmpty())
            return 0;
        const int pixels = static_cast<int>(size);
        const QFontMetricsF metrics(style.font(Face::Sans, pixels));
        const double width = 2 * std::ceil(style.textWidth(text, pixels) / 2);
        const double height = std::ceil(metrics.height());
        const bool up = side == LabelSide::AboveUp || side == LabelSide::LeftUp;
        const bool above = side == LabelSide::Above || side == LabelSide::AboveUp;
        const QSizeF box = up ? QSizeF(height, width) : QSizeF(width, height);
        const QPointF corner = at - (above ? QPointF(box.width() / 2, box.height())
                                           : QPointF(side == LabelSide::Right ? 0 : box.width(), box.height() / 2));
        const QSizeF toBaseline(width, metrics.ascent());
        Mark& mark = picture.box(std::move(key), {corner, up ? toBaseline.transposed() : toBaseline}, noColour);
        mark.text = text;
        mark.pixels = pixels;
        mark.ink = ink;
        mark.align = Qt::AlignHCenter | Qt::AlignBaseline;
        mark.upright = up;
        return above ? box.height() : box.width();
    }

    /// The middle of a title that is as near to `wanted` as the figure's edges allow.
    static double middleWithin(double wanted, double length, double first, double last)
    {
        return std::max(std::min(wanted, last - length / 2 - 2), first + length / 2 + 2);
    }

    void keyAxis() const
    {
        const QRectF cells = layout.cells;
        const double y = cells.top() - qRound(0.25 * em);
        const double small = layout.axisPixels;
        const bool worded = !layout.counted().testFlag(Qt::Horizontal);
        const double room = layout.upright ? layout.labelRoom.height() : HUGE_VAL;
        double reach = 0;
        for (const int col :
             labelledPlaces(worded, part.left(), part.width(), layout.cellRect(0, 0).width(), 3 * small)) {
            const QPointF at(layout.cellRect(0, col).center().x(), y);
            const std::string key = fmt::format("key/{}", col);
            reach =
                std::max(reach, worded ? label(key, style.elided(map.keyLabel(col), room, qRound(layout.labelPixels)),
                                               layout.labelPixels, style.ink, at,
                                               layout.upright ? LabelSide::AboveUp : LabelSide::Above)
                                       : label(key, QString::number(col + 1), small, style.ink, at, LabelSide::Above));
        }
        double foot = y - reach - qRound(0.2 * em);
        for (int line = sizeOf(layout.columnTitle) - 1; line >= 0; --line, foot -= 1.2 * small) {
            const QString& text = layout.columnTitle[line];
            const double right = layout.legend.isEmpty() || layout.legend.top() - 1.8 * small > foot
                                     ? layout.room.width()
                                     : layout.legend.left() - 0.5 * em;
            label(fmt::format("keys/{}", line), text, small, style.muted,
                  {middleWithin(cells.center().x(), style.textWidth(text, small), 0, right), foot}, LabelSide::Above);
        }
    }

    void queryAxis() const
    {
        const QRect& cells = layout.cells;
        const double x = cells.left() - qRound(0.4 * em);
        const double small = layout.axisPixels;
        const double pitch = layout.cellRect(0, 0).height();
        const bool worded = !layout.counted().testFlag(Qt::Vertical);
        for (const int row : labelledPlaces(worded, part.top(), part.height(), pitch, 1.6 * small)) {
            const double y = layout.rowRect(row).center().y() - 1;
            label(fmt::format("query/{}", row),
                  worded ? style.elided(map.rowLabel(row), layout.labelRoom.width(), qRound(layout.labelPixels))
                         : QString::number(row + 1),
                  worded ? layout.labelPixels : small, style.ink, {x, y}, LabelSide::Left);
            if (layout.sums && worded && map.progress[row].weighted)
                label(fmt::format("sum/{}", row), displayText("Σ " + numberText(map.sums[row], 2)),
                      std::min(small, pitch), style.muted, QPointF(cells.right() + qRound(0.4 * em), y),
                      LabelSide::Right);
        }
        double top = layout.title.isEmpty() ? 0 : layout.title.bottom();
        for (const Mark& mark : picture.marks) // a wide title of the columns stands above this one
            if (mark.key.starts_with("keys/") && mark.rect.left() < x - layout.labelRoom.width())
                top = std::max(top, mark.rect.bottom());
        const double height = layout.room.height() - top - 4;
        for (int line = 0; line < sizeOf(layout.rowTitle); ++line) {
            const QString& text = layout.rowTitle[line];
            const int pixels = static_cast<int>(
                std::max<double>(style.leastWord(), std::min(small, height / style.textWidth(text, 1))));
            const QString title = style.elided(text, height, pixels);
            label(line == 0 ? "queries" : fmt::format("queries/{}", line), title, pixels, style.muted,
                  {x - qRound(0.1 * em + layout.labelRoom.width() + 1.2 * small * (sizeOf(layout.rowTitle) - 1 - line)),
                   middleWithin(QRectF(cells).center().y(), style.textWidth(title, pixels), top, layout.room.height())},
                  LabelSide::LeftUp);
        }
    }

    void colourBar() const
    {
        const QRect& bar = layout.legend;
        const double pixels = layout.axisPixels;
        const auto valueAt = [&](double share) { return std::lerp(map.scale.low, map.scale.high, share); };
        picture.colourBar("legend", bar, 96, [&](double share) { return map.colourAt(style, valueAt(1 - share)); })
            .upright = true;
        for (const double share : {0.0, 0.5, 1.0})
            label(fmt::format("legend/{}", share), map.scaleText(valueAt(share)), pixels, style.muted,
                  QPointF(bar.right() + qRound(0.3 * em), bar.bottom() - share * bar.height()), LabelSide::Right);
        picture.whole("meaning", {bar.left() - 0.2 * em, bar.top() - 1.75 * pixels, 3.3 * pixels, 1.2 * pixels},
                      map.derived ? qsay("score") : qsay("weight"), pixels, style.muted, Qt::AlignLeft);
    }

    void note(const HeatmapNote& note) const
    {
        const std::string key = "note/" + note.text.toStdString();
        const double pixels = layout.axisPixels;
        const QRectF words = note.rect.adjusted(note.hasSample() ? 1.4 * pixels : 0, 0, 0, 0);
        picture.word(key, words, note.text, std::min(pixels, (words.width() + 1) / style.textWidth(note.text, 1)),
                     style.muted, Qt::AlignLeft);
        if (note.hasSample())
            picture
                .box(key + "/sample", {note.rect.left(), note.rect.center().y() - pixels / 2, pixels, pixels},
                     note.sample ? map.colourAt(style, *note.sample) : style.paper,
                     note.hatched ? style.ghost : noColour)
                .hatched = note.hatched;
    }

    void body() const
    {
        cells();
        keyAxis();
        queryAxis();
        if (!layout.legend.isEmpty())
            colourBar();
        for (const HeatmapNote& remark : layout.notes)
            note(remark);
        picture.counted = layout.counted();
        for (int i = 0; i < sizeOf(layout.titleLines); ++i)
            picture.whole(i == 0 ? "title" : fmt::format("title/{}", i), layout.title.translated(0, 1.3 * i * em),
                          layout.titleLines[i], 1.05 * em, style.ink, Qt::AlignHCenter, Face::Bold);
    }

    void currentRow(const QRectF& line) const
    {
        const double pen = std::max(2.0, std::round(em / 7));
        const QColor tone = style.colourOf(Role::Weight);
        if (line.height() < 4) { // a frame would hide the row, so it is pointed at from both ends
            picture.box("row/left", {line.left() - 3 * pen, line.center().y() - pen, 3 * pen, 2 * pen}, tone);
            picture.box("row/right", {line.right(), line.center().y() - pen, 3 * pen, 2 * pen}, tone);
        } else {
            picture.box("row/halo", line.adjusted(0, 1, -1, -2), noColour, style.paper);
            picture.box("row", line.adjusted(-pen, -pen + 1, pen - 1, pen - 2), noColour, tone).pen = pen;
        }
    }

    void highlight() const
    {
        // At the end no row is under way, and a frame would point at the last for no reason.
        if (const int row = moment.step().row;
            !moment.hasEnded() && part.contains(part.left(), row) && moment.step().weightStage(moment.view.site) >= 0)
            currentRow(layout.rowRect(row));
        for (const Cell& operand : moment.operands)
            if (const auto cell = moment.siteCellOf(operand); cell && part.contains(cell->key, cell->query))
                addOperandFrame(picture, fmt::format("{}/{}", cell->query, cell->key),
                                layout.cellRect(cell->query, cell->key).adjusted(2, 2, -3, -3), em);
        if (const auto cell = moment.selectedSiteCell(); cell && part.contains(cell->key, cell->query)) {
            QRectF rect = layout.cellRect(cell->query, cell->key).adjusted(1, 1, -2, -2);
            if (std::min(rect.width(), rect.height()) < 4)
                rect.adjust(-5, -5, 6, 6);
            picture.box("halo", rect, noColour, style.paper).pen = 2;
            addSelectionFrame(picture, rect, em);
        }
    }
};

} // namespace

HeatmapPictures heatmapPictures(const DrawingStyle& style, const Moment& moment, const QSizeF& size,
                                const QRect& inView)
{
    const Heatmap map(moment);
    HeatmapPictures pictures{{style, map, size, inView}, {style}, {style}};
    if (map.rows > 0) {
        HeatmapPen{style, map, pictures.layout, pictures.body}.body();
        HeatmapPen{style, map, pictures.layout, pictures.highlight}.highlight();
    } else if (moment.view.exported) {
        pictures.body.text("empty", {{}, size}, qsay("no words, so no weights"), pictures.layout.em, style.muted);
    }
    return pictures;
}

Picture heatmapFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    HeatmapPictures pictures = heatmapPictures(style, moment, size.toSize());
    pictures.body.place(pictures.highlight, {});
    return std::move(pictures.body);
}

} // namespace attnlab
