#include "ui/figures/moment/figures.h"
#include "ui/figures/variants/variant_figures.h"

namespace attnlab {
namespace {

constexpr double tileLineEms = 1.6;
constexpr double tileGapEms = 0.55;
constexpr double tileHeadingEms = 2.9;
constexpr int mostTileKeys = 6;  ///< of one tile, that get a line
constexpr int mostTileCells = 3; ///< of a vector; a longer one is a strip of colours

struct TileRows : Drawing {
    enum Column { Label, Score, Power, Value, Maximum, Sum, Output, Columns };

    BlockMarks& blocks;
    QRectF area;
    const Panel& panel = moment.panel();
    const Tiling& tiling = panel.tiling.value();
    const Block& values = moment.sheet.valuesOf(panel);
    int stage = moment.view.playhead.stage;
    int currentTile = 0;
    std::array<double, Columns> widths{}; ///< in ems
    std::array<double, Columns> starts{};
    double width = 0.2;
    double left = 0;
    double y = 0;
    double lastBottom = 0;

    void draw()
    {
        const int count = sizeOf(tiling.tiles);
        for (int t = 0; t < count; ++t)
            currentTile = stage >= tiling.tiles[t].stages[0] ? t : currentTile;
        measure();
        int first = 0;
        int end = count;
        const double least = std::min(style.legible(14), area.width() / width);
        while (end - first > 1 && area.height() / heightEms(first, end) < least)
            (end - 1 - currentTile > currentTile - first - 1 && end - 1 > currentTile) ? --end : ++first;
        em = std::floor(std::min({area.width() / width, area.height() / heightEms(first, end), area.height() / 14}));
        picture.style.floor = std::min(style.floor, em);
        left = area.center().x() - width * em / 2;
        y = area.center().y() - heightEms(first, end) * em / 2;
        addHeadings();
        for (int t = first; t < end; ++t)
            addTile(t, t > first);
        addQuotient();
    }

    const Block& block(const std::string& id) const { return moment.sheet.block(id); }
    bool rescales(int t) const { return tiling.tiles[t].stages[2] != tiling.tiles[t].stages[3]; }
    bool isOpen(int t) const { return t == currentTile && rescales(t) && stage < tiling.lastStage; }
    int linesOf(int t) const { return std::max(std::min(tiling.tiles[t].count, mostTileKeys), isOpen(t) ? 3 : 1); }

    /// With room for one open tile and for the quotient, so that the size holds still.
    double heightEms(int first, int end) const
    {
        double lines = 2.3;
        int opening = 0;
        for (int t = first; t < end; ++t) {
            lines += std::min(tiling.tiles[t].count, mostTileKeys);
            opening = std::max(opening, rescales(t) ? 3 - tiling.tiles[t].count : 0);
        }
        return tileHeadingEms + tileLineEms * std::max(lines, lines + opening - 2.3) + tileGapEms * (end - first);
    }

    void measure()
    {
        const auto vectorEms = [&](const Block& own) {
            return own.numbers.cols() > mostTileCells ? 6 : cellEms(style, own) * own.numbers.cols();
        };
        widths = {std::clamp(style.widest(panel.keyLabels, 1), 2.0, 7.0) + 0.5,
                  std::max(cellEms(style, block(panel.scores)), 2.6),
                  5.6,
                  vectorEms(values),
                  std::max(cellEms(style, block("tiles/maximum")), 4.4),
                  std::max(cellEms(style, block("tiles/sum")), 2.6),
                  std::max(vectorEms(block("tiles/output")), vectorEms(block("tiles/context")))};
        for (int c = 0; c < Columns; ++c) {
            starts.at(c) = width;
            width += widths.at(c) + 0.45;
        }
    }

    QRectF cell(Column column, double top) const
    {
        return {std::round(left + starts.at(column) * em), std::round(top + 0.08 * em),
                std::round(widths.at(column) * em), std::round((tileLineEms - 0.16) * em)};
    }
    void addRow(const Block& own, int row, Column column, double top) const
    {
        blocks.addRow(own, row, {cell(column, top), em, own.numbers.cols() > mostTileCells});
    }

    void addHeadings()
    {
        for (const auto& [column, own, tex] : {std::tuple(Score, &block(panel.scores), "\\score{e_j}"),
                                               {Power, &block("tiles/powers"), "\\weight{\\op{exp}(e_j − m)}"},
                                               {Value, &values, "\\value{v_j}"},
                                               {Maximum, &block("tiles/maximum"), "\\score{m}"},
                                               {Sum, &block("tiles/sum"), "\\weight{ℓ}"},
                                               {Output, &block("tiles/output"), "\\context{o}"}}) {
            const QRectF rect = cell(column, y).adjusted(-0.2 * em, 0, 0.2 * em, 0);
            picture.whole("caption/" + own->id, topLine(rect, 1.1 * em), displayText(own->caption), 0.85 * em,
                          style.muted);
            picture.math("symbol/" + own->id, rect.translated(0, 1.15 * em), tex, em);
        }
        y += tileHeadingEms * em;
    }

    void addTile(int t, bool follows)
    {
        const Tiling::Tile& tile = tiling.tiles[t];
        const std::string key = fmt::format("tile/{}", t);
        const double line = tileLineEms * em;
        const bool loaded = stage >= tile.stages[0];
        const bool current = t == currentTile && loaded && stage < tiling.lastStage;
        const QColor tone = style.colourOf(Role::Weight);
        const QRectF frame(left, y, (width - 0.15) * em, linesOf(t) * line + 0.3 * em);
        Mark& box = picture.box(key, frame, current ? style.tint(tone, 0.05) : noColour,
                                current ? style.tint(tone, 0.6) : style.ghost, 0.25 * em);
        box.dashed = !loaded;
        box.pen = current ? 2 : 1;
        const int shown = std::min(tile.count, mostTileKeys);
        for (int i = 0; i < shown; ++i) {
            const double top = frame.center().y() + (i - shown / 2.0) * line;
            const int j = tile.first + i;
            const bool stands = i + 1 == shown && shown < tile.count; // for the rest
            picture
                .whole(fmt::format("key/{}", j), cell(Label, top).adjusted(0.2 * em, 0, 0, 0),
                       stands ? QString("⋮") : displayText(panel.keyLabels[j]), em, loaded ? style.ink : style.muted,
                       Qt::AlignRight)
                .target = {Target::Kind::Word, {panel.keys, j}};
            if (!loaded || stands)
                continue;
            addRow(block(panel.scores), j, Score, top);
            addRow(block("tiles/powers"), j, Power, top);
            addRow(values, j, Value, top);
        }
        if (loaded)
            addRunning(t, frame, follows);
        else
            picture.whole(key + "/idle", {cell(Score, 0).left(), frame.top(), 12 * em, frame.height()},
                          qsay("not loaded yet"), 0.9 * em, style.muted);
        y = frame.bottom() + (tileGapEms - 0.3) * em;
    }

    void addRunning(int t, const QRectF& frame, bool follows)
    {
        const double line = tileLineEms * em;
        const double top = frame.center().y() + (isOpen(t) ? 0.5 : -0.5) * line;
        if (isOpen(t)) {
            const Block& factor = block("tiles/factor");
            const QRectF times = cell(Maximum, top - 2 * line);
            picture.text("times", {times.topLeft(), QSizeF(em, times.height())}, "×", em, style.muted);
            blocks.addRow(factor, t, {times.adjusted(em, 0, 0, 0), em});
            picture.whole("plus", cell(Maximum, top - line), qsay("+ this tile"), 0.85 * em, style.muted);
            for (const auto& [column, id] :
                 {std::pair(Sum, std::string("tiles/sum")), std::pair(Output, std::string("tiles/output"))}) {
                addRow(block(id + "/kept"), t, column, top - 2 * line);
                addRow(block(id + "/own"), t, column, top - line);
                if (const QRectF to = cell(column, top - 2 * line); follows && to.top() - lastBottom > 0.6 * em)
                    picture.arrow("carry/" + id, {to.center().x(), lastBottom + 2}, {to.center().x(), to.top() - 1},
                                  style.muted, std::max(1.2, 0.07 * em));
            }
            picture.line("rule", {cell(Sum, 0).left(), top}, {cell(Output, 0).right(), top}, style.ink,
                         std::max(1.2, 0.06 * em));
        }
        addRow(block("tiles/maximum"), t, Maximum, top);
        addRow(block("tiles/sum"), t, Sum, top);
        addRow(block("tiles/output"), t, Output, top);
        lastBottom = cell(Sum, top).bottom();
    }

    void addQuotient() const
    {
        if (stage < tiling.lastStage)
            return;
        double top = y + 0.2 * em;
        for (const auto& [id, name] : {std::pair(std::string("tiles/context"), qsay("the context, o ÷ ℓ")),
                                       std::pair(panel.context, qsay("plain softmax, all keys at once"))}) {
            picture.whole("name/" + id, {QPointF(left, top), cell(Sum, top).bottomRight()}, name, em, style.ink,
                          Qt::AlignRight);
            addRow(block(id), 0, Output, top);
            top += tileLineEms * em;
        }
    }
};

} // namespace

void addTileRows(Picture& picture, BlockMarks& blocks, const Moment& moment, const QRectF& area)
{
    TileRows{{picture, moment}, blocks, area}.draw();
}

} // namespace attnlab
