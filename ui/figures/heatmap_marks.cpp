#include "core/base/number_text.h"
#include "ui/figures/block_marks.h"
#include "ui/figures/figures.h"
#include "ui/figures/heatmap_layout.h"

#include <QFontMetricsF>

namespace attnlab {
namespace {

// More cells than these become an image.
constexpr int mostRasterCells = 96 * 96;
constexpr int mostVectorCells = 512 * 512;

/// The side of a point on which a label stands. Those that end in Up read upwards.
enum class LabelSide { Left, Right, Above, AboveUp, LeftUp };

/// Those of `count` labels from `first` on that there is room for: multiples of a stride, so that they move with their
/// cells in a pan.
std::vector<int> labelledIndices(int first, int count, double length, double pixels)
{
    const double crowding = 0.98 * pixels * count / length;
    const int stride = std::max(1, static_cast<int>(std::ceil(crowding > 2 ? 1.4 * crowding : crowding)));
    std::vector<int> indices;
    for (int i = (first + stride - 1) / stride * stride; i < first + count; i += stride)
        indices.push_back(i);
    return indices;
}

/// "key looked at", followed by the part in view.
QString axisTitle(const std::string& meaning, int first, int count, int total)
{
    return displayText(count < total ? fmt::format("{}, {}–{}", meaning, first + 1, first + count) : meaning);
}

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
        picture.box("cells", layout.cells, noColour).target = {.kind = Target::Kind::SiteCells, .span = part};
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
        Mark& mark = picture.box("pooled", layout.cells, noColour);
        mark.shape = Mark::Shape::Bitmap;
        mark.image =
            map.pooled(style, part, {patches(pixels.width(), part.width()), patches(pixels.height(), part.height())});
    }

    void cellRow(int row) const
    {
        Mark& mark = picture.box(fmt::format("cells/{}", row), layout.rowRect(row), noColour);
        mark.shape = Mark::Shape::Cells;
        for (int col = part.left(); col <= part.right(); ++col) {
            mark.blocked.push_back(map.blocked(row, col));
            mark.colours.push_back(mark.blocked.back() ? style.paper
                                   : map.known(row)    ? map.colourAt(style, map.value(row, col))
                                                       : style.panel);
        }
    }

    void rowTexts(int row) const
    {
        for (int col = part.left(); col <= part.right() && layout.numberPixels > 0 && map.known(row); ++col) {
            if (map.blocked(row, col))
                continue;
            Mark& mark = picture.box(fmt::format("{}/{}", row, col), partedCell(layout.cellRect(row, col)), noColour);
            mark.text = map.text(row, col);
            const double fitted = (mark.rect.width() - 2) / style.textWidth(mark.text, 1); // imports are of any size
            mark.pixels = std::min(layout.numberPixels, static_cast<int>(fitted));
            mark.ink = inkOn(map.colourAt(style, map.value(row, col)));
            mark.value = map.value(row, col);
            mark.decimals = moment.view.decimals;
        }
        if (!map.progress[row].masked || moment.site().numbers.visibleKeys(row) > 0)
            return;
        const QString note = QStringLiteral("no visible key");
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

    QString cut(const QString& word) const
    {
        return style.elided(word, layout.labelWidth, static_cast<int>(layout.labelPixels));
    }
    double axisPixels() const { return std::max(style.legible(12), 0.8 * em); }

    void keyAxis() const
    {
        const QRectF cells = layout.cells;
        const double y = cells.top() - qRound(0.25 * em);
        double reach = 0;
        for (const int col : labelledIndices(part.left(), part.width(), cells.width(), layout.labelPixels))
            reach = std::max(reach, label(fmt::format("key/{}", col), cut(map.keys[col]), layout.labelPixels, style.ink,
                                          {layout.cellRect(0, col).center().x(), y},
                                          layout.upright ? LabelSide::AboveUp : LabelSide::Above));
        const Site& site = moment.site();
        const std::string place = moment.trace->sites.size() > 1 ? site.title + ": " : "";
        // A long title is cut to the room that the figure has on both sides of its centre.
        const double centre = cells.center().x();
        const double room = 2 * std::min(centre, 2 * layout.used.center().x() - centre);
        label("keys",
              style.elided(axisTitle(place + site.keys.meaning, part.left(), part.width(), map.cols), room,
                           static_cast<int>(axisPixels())),
              axisPixels(), style.muted, {centre, y - reach - qRound(0.25 * em)}, LabelSide::Above);
    }

    void queryAxis() const
    {
        const QRect& cells = layout.cells;
        const double x = cells.left() - qRound(0.45 * em);
        for (const int row : labelledIndices(part.top(), part.height(), cells.height(), layout.labelPixels)) {
            const double y = layout.rowRect(row).center().y() - 1;
            label(fmt::format("query/{}", row), cut(map.rowLabel(row)), layout.labelPixels, style.ink, {x, y},
                  LabelSide::Left);
            if (layout.sums && map.progress[row].weighted)
                label(fmt::format("sum/{}", row), cut(displayText("Σ " + numberText(map.sums[row], 2))),
                      std::max(style.legible(11), 0.8 * layout.labelPixels), style.muted,
                      QPointF(cells.right() + qRound(0.4 * em), y), LabelSide::Right);
        }
        label("queries", axisTitle(moment.site().queries.meaning, part.top(), part.height(), map.rows), axisPixels(),
              style.muted, {x - qRound(0.2 * em + layout.rowLabelWidth), cells.bottom() - cells.height() / 2.0},
              LabelSide::LeftUp);
    }

    /// The colour bar, and the key to the hatching and to the colours that are not on the bar.
    void legend() const
    {
        const QRect& bar = layout.legend;
        const auto valueAt = [&](double share) { return std::lerp(map.scale.low, map.scale.high, share); };
        picture.colourBar("legend", bar, 96, [&](double share) { return map.colourAt(style, valueAt(1 - share)); })
            .upright = true;
        for (const double share : {0.0, 0.5, 1.0}) {
            const double value = valueAt(share);
            const int decimals = shownExactly(value, 0) ? 0 : shownExactly(value, 1) ? 1 : 2;
            label(fmt::format("legend/{}", share), displayText(numberText(value, decimals)), axisPixels(), style.muted,
                  QPointF(bar.right() + qRound(0.3 * em), bar.bottom() - share * bar.height()), LabelSide::Right);
        }
        const double pixels = std::max(style.legible(12), 0.75 * em);
        picture.text("meaning", {bar.left() - 0.2 * em, bar.top() - 1.9 * pixels, 4 * pixels, 1.2 * pixels},
                     map.derived ? "score" : "weight", pixels, style.muted, Qt::AlignLeft);
        QRectF sample(layout.cells.left(), layout.cells.bottom() + 0.6 * em, em, em);
        const auto addSample = [&](const std::string& name, double gap, const QColor& fill) -> Mark& {
            const double width = style.textWidth(displayText(name), pixels) + 0.7 * em;
            picture.text(name, {sample.right() + gap, sample.top(), width, em}, displayText(name), pixels, style.muted,
                         Qt::AlignLeft);
            return picture.box("sample/" + name, std::exchange(sample, sample.translated(1.3 * em + width, 0)), fill);
        };
        if (map.anyBlocked) {
            Mark& mark = addSample("blocked", 0.4 * em, style.paper);
            mark.stroke = style.ghost;
            mark.hatched = true;
        }
        if (map.anyNotFinite)
            for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL})
                addSample(numberText(value, 0), 0.3 * em, map.colourAt(style, value));
    }

    void body() const
    {
        cells();
        keyAxis();
        queryAxis();
        if (!layout.legend.isEmpty())
            legend();
        if (const QString& title = moment.view.heatmap.title; !title.isEmpty())
            picture.text("title", layout.title, title,
                         std::clamp(layout.title.width() / style.textWidth(title, 1, Face::Bold), 0.7 * em, 1.05 * em),
                         style.ink, Qt::AlignHCenter, Face::Bold);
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
        if (const int row = moment.step().row; !moment.view.finished && part.contains(part.left(), row) &&
                                               moment.step().weightStage(moment.view.site) >= 0)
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
        pictures.body.text("empty", {{}, size}, "no words, so no weights", pictures.layout.em, style.muted);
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
