#include "core/base/number_text.h"
#include "core/scene/comparison.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/heatmap/heatmap.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

constexpr int mostTileCells = 48; ///< a side; beyond that, cells are pooled into an image

struct CompareTile {
    QString title;
    bool isOpen = false;
    Heatmap map;                       ///< with no rows if there is only a message
    std::optional<Heatmap> subtracted; ///< makes this a difference
    QString message;
    QString output;
    MomentPtr twin; ///< which `map` shows

    bool known(int row, int col) const { return map.known(row, col) && (!subtracted || subtracted->known(row, col)); }
    bool blocked(int row, int col) const
    {
        if (!subtracted)
            return map.blocked(row, col);
        const int count = (map.blocked(row, col) ? 1 : 0) + (subtracted->blocked(row, col) ? 1 : 0);
        return count >= (map.moment->view.scores ? 1 : 2);
    }
    double value(int row, int col) const
    {
        return map.value(row, col) - (subtracted ? subtracted->value(row, col) : 0);
    }
    QColor colourAt(const DrawingStyle& style, int row, int col) const
    {
        const bool finite = std::isfinite(value(row, col));
        if (blocked(row, col) || !known(row, col) || (!finite && map.moment->view.scores))
            return known(row, col) || blocked(row, col) ? style.paper : style.panel;
        return subtracted && finite ? style.scoreColour(value(row, col) / map.scale.high)
                                    : map.colourAt(style, value(row, col));
    }
    QString text(int row, int col) const
    {
        if (!subtracted)
            return map.text(row, col);
        const double change = value(row, col);
        return !std::isfinite(change) ? "" : change == 0 ? "0" : displayNumber(change, map.moment->view.decimals);
    }
};

/// The words written so far.
QString outputSoFar(const Moment& moment)
{
    const Trace& trace = *moment.trace;
    if (!moment.hasSteps() || !trace.output)
        return {};
    if (moment.view.finished || positionOf(moment.walk(), moment.reached()) == lastPosition(moment.walk()))
        return displayText(trace.text.empty() ? listed(*trace.output, " ") : trace.text);
    QString words;
    for (const OutputWord& word : moment.sheet.output.value_or(std::vector<OutputWord>()))
        words += moment.stage() >= word.stage ? displayText(word.text) + " " : "";
    return words.isEmpty() ? " " : words + "…";
}

std::vector<CompareTile> compareTiles(const Moment& moment)
{
    const Comparison& comparison = *moment.view.comparison;
    std::vector<CompareTile> tiles;
    double low = 0;
    double high = 0;
    for (const Variant& variant : comparison.variants) {
        CompareTile& tile = tiles.emplace_back(CompareTile{displayText(variant.name), variant.isOpen});
        tile.message = displayText(variant.trace ? say("no attention") : variant.problem);
        if (!variant.trace)
            continue;
        tile.twin = std::make_shared<const Moment>(twinOf(moment, variant.trace));
        tile.map = Heatmap(*tile.twin);
        tile.output = outputSoFar(*tile.twin);
        low = std::min(low, tile.map.scale.low);
        high = std::max(high, tile.map.scale.high);
    }
    for (CompareTile& tile : tiles)
        tile.map.scale = {low, high};
    if (comparison.isPair && tiles[0].map.rows > 0 && tiles[1].map.rows > 0 &&
        axesAgree(tiles[0].map.moment->site(), tiles[1].map.moment->site()))
        tiles.push_back({QStringLiteral("B − A"), false, tiles[1].map, tiles[0].map});
    return tiles;
}

/// The room that every tile keeps around its cells.
struct TileMargins {
    double queryEms = 0;
    double keyEms = 0;
    double foot = 0.3; ///< in ems
    int rows = 1;
    int cols = 1;
    double wordShare = 1;     ///< of an em: the size of the words
    Qt::Orientations counted; ///< the axes that have positions in their place

    TileMargins(const DrawingStyle& style, const std::vector<CompareTile>& tiles)
    {
        for (const CompareTile& tile : tiles) {
            foot = tile.output.isEmpty() ? foot : tile.map.moment->trace->text.empty() ? 1.5 : 2.7;
            queryEms = std::max(queryEms, widestWordEms(style, tile.map.queries) + 0.4);
            keyEms = std::max(keyEms, widestWordEms(style, tile.map.keys));
            rows = std::max(rows, tile.map.rows);
            cols = std::max(cols, tile.map.cols);
        }
    }
    double left(double em) const { return ((counted.testFlag(Qt::Vertical) ? 2.3 : queryEms) * wordShare + 0.3) * em; }
    double cellWidth(const QSizeF& room, double em) const
    {
        return std::clamp((room.width() - left(em) - 0.9 * em) / cols, 0.1, 4.5 * em);
    }
    bool upright(const QSizeF& room, double em) const
    {
        return !counted.testFlag(Qt::Horizontal) && cellWidth(room, em) < (keyEms + 0.3) * wordShare * em;
    }
    double top(const QSizeF& room, double em) const
    {
        return (1.9 + (upright(room, em) ? keyEms : 1) * wordShare) * em;
    }
    QSizeF cell(const QSizeF& room, double em) const
    {
        const double width = cellWidth(room, em);
        return {width, std::clamp((room.height() - top(room, em) - foot * em) / rows, 0.1, std::max(width, 1.5 * em))};
    }
    /// Makes the words smaller until all fit, and gives up those of an axis that cannot hold them.
    void fitWords(const DrawingStyle& style, const QSizeF& room, double em)
    {
        for (int pixels = static_cast<int>(em);; --pixels) {
            wordShare = pixels / em;
            const double across = counted.testFlag(Qt::Horizontal) ? HUGE_VAL : cell(room, em).width();
            const double down = counted.testFlag(Qt::Vertical) ? HUGE_VAL : cell(room, em).height();
            if (holdsWords(std::min(across, down), pixels))
                return;
            if (pixels <= style.leastWord()) {
                counted |= across < down ? Qt::Horizontal : Qt::Vertical;
                pixels = static_cast<int>(em) + 1;
            }
        }
    }
};

void addPooledCells(Picture& picture, const CompareTile& tile, const QRectF& grid)
{
    const int rows = tile.map.rows;
    const int cols = tile.map.cols;
    QImage image(std::clamp(qRound(grid.width()), 1, cols), std::clamp(qRound(grid.height()), 1, rows),
                 QImage::Format_RGB32);
    Matrix largest(image.height(), image.width());
    for (int row = 0; row < rows; ++row)
        for (int col = 0; col < cols; ++col) {
            const QPoint pixel(col * largest.cols() / cols, row * largest.rows() / rows);
            const double size = 1 + weightSalience(std::abs(tile.value(row, col)));
            if (double& most = largest(pixel.y(), pixel.x()); most == 0 || size > most) {
                most = size;
                image.setPixelColor(pixel, tile.colourAt(picture.style, row, col));
            }
        }
    picture.image("cells", grid, image, Mark::Shape::Grid);
}

void addTileCells(Picture& picture, const CompareTile& tile, const QRectF& grid, double em)
{
    if (std::max(tile.map.rows, tile.map.cols) > mostTileCells)
        return addPooledCells(picture, tile, grid);
    const QSizeF cell(grid.width() / tile.map.cols, grid.height() / tile.map.rows);
    const int decimals = tile.map.moment->view.decimals;
    const double ems = picture.style.textWidth(
        displayNumber(tile.subtracted ? -tile.map.scale.high : tile.map.scale.low, decimals), 1);
    const double pixels = std::min({1.15 * em, 0.9 * cell.height(), cell.width() / (ems + 0.2)});
    for (int row = 0; row < tile.map.rows; ++row)
        for (int col = 0; col < tile.map.cols; ++col) {
            const QRect rect = partedCell({grid.topLeft() + QPointF(col * cell.width(), row * cell.height()), cell});
            Mark& mark = picture.box(fmt::format("{}/{}", row, col), rect, tile.colourAt(picture.style, row, col));
            mark.hatched = tile.blocked(row, col);
            if (pixels >= picture.style.legible(10) && tile.known(row, col) && !mark.hatched) {
                mark.text = tile.text(row, col);
                mark.pixels = static_cast<int>(pixels);
                mark.ink = inkOn(mark.fill);
            }
        }
}

void addTileLabels(Picture& picture, const Heatmap& map, const QRectF& grid, const TileMargins& margins,
                   const QSizeF& room, double em)
{
    const QSizeF cell(grid.width() / map.cols, grid.height() / map.rows);
    const double pixels = std::round(margins.wordShare * em);
    const bool rowWords = !margins.counted.testFlag(Qt::Vertical);
    const bool colWords = !margins.counted.testFlag(Qt::Horizontal);
    const bool upright = margins.upright(room, em);
    const double above = margins.top(room, em) - 1.6 * em;
    picture.counted = margins.counted;
    for (const int row : labelledPlaces(rowWords, 0, map.rows, cell.height(), 1.6 * pixels))
        picture.word(fmt::format("row/{}", row),
                     {grid.left() - margins.left(em), grid.top() + row * cell.height(), margins.left(em) - 0.3 * em,
                      cell.height()},
                     rowWords ? map.rowLabel(row) : QString::number(row + 1), pixels, picture.style.ink,
                     Qt::AlignRight);
    for (const int col : labelledPlaces(colWords, 0, map.cols, cell.width(), 3 * pixels)) {
        const double width = colWords ? cell.width() : 3 * pixels;
        const QRectF place(grid.left() + (col + 0.5) * cell.width() - width / 2, grid.top() - above, width,
                           above - 0.2 * em);
        Mark& mark = picture.word(fmt::format("col/{}", col), upright ? place.transposed() : place,
                                  colWords ? map.keyLabel(col) : QString::number(col + 1), pixels, picture.style.ink,
                                  upright ? Qt::AlignLeft : Qt::AlignHCenter);
        mark.rect = place;
        mark.upright = upright;
    }
}

Picture tilePicture(const DrawingStyle& style, const CompareTile& tile, const TileMargins& margins, const QSizeF& room,
                    double em)
{
    Picture picture{style};
    const QSizeF cell = margins.cell(room, em);
    const double top = margins.top(room, em);
    const double height = top + margins.rows * cell.height() + margins.foot * em;
    const QRectF whole(0.3 * em, std::max(0.0, (room.height() - height) / 2), room.width() - 0.6 * em, height);
    picture.text("title", topLine(whole, 1.5 * em), tile.title, 1.1 * em,
                 tile.isOpen ? style.colourOf(Role::Weight) : style.ink, Qt::AlignHCenter, Face::Bold);
    const auto addLines = [&](const std::string& key, const QString& text, double y, int most, const QColor& ink) {
        int pixels = static_cast<int>(em);
        while (pixels > style.leastWhole() && style.wrapped(text, whole.width(), pixels).size() > most)
            --pixels;
        const QStringList lines = style.wrapped(text, whole.width(), pixels);
        for (int i = 0; i < std::min(sizeOf(lines), most); ++i)
            picture.word(key + std::to_string(i), {whole.left(), y + 1.2 * i * em, whole.width(), 1.2 * em},
                         i + 1 < most ? lines[i] : lines.mid(i).join(' '), pixels, ink);
    };
    const double bottom = whole.bottom() - margins.foot * em;
    addLines("output", tile.output, bottom + 0.25 * em, static_cast<int>(margins.foot / 1.2),
             style.colourOf(Role::Context));
    if (tile.map.rows == 0) {
        const QRectF empty(QPointF(whole.left(), whole.top() + 1.7 * em), QPointF(whole.right(), bottom));
        const int lines = std::clamp(static_cast<int>(empty.height() / (1.2 * em)), 1,
                                     std::max(1, sizeOf(style.wrapped(tile.message, whole.width(), em))));
        picture.box("empty", empty, style.panel, noColour, 0.3 * em);
        addLines("message", tile.message, empty.center().y() - 0.6 * lines * em, lines, style.muted);
        return picture;
    }
    const QSizeF size(cell.width() * tile.map.cols, cell.height() * tile.map.rows);
    const QRectF grid(QPointF((room.width() - size.width() + margins.left(em)) / 2, whole.top() + top), size);
    addTileCells(picture, tile, grid, em);
    addTileLabels(picture, tile.map, grid, margins, room, em);
    return picture;
}

void addCompareScale(Picture& picture, const CompareTile& tile, const QRectF& line, double em)
{
    const DrawingStyle& style = picture.style;
    const Heatmap& map = tile.map;
    const double low = tile.subtracted ? -map.scale.high : map.scale.low;
    const auto number = [](double value) {
        return displayNumber(value, shownExactly(value, 0) ? 0 : value * value < 0.01 ? 2 : 1);
    };
    const std::string name = tile.subtracted ? "B − A" : map.moment->view.scores ? say("score") : say("weight");
    const QRectF bar(line.center().x() - em, line.center().y() - 0.3 * em, std::min(8 * em, 0.3 * line.width()),
                     0.6 * em);
    picture.colourBar(name, bar, 64, [&](double share) {
        return tile.subtracted ? style.scoreColour(2 * share - 1)
                               : map.colourAt(style, std::lerp(low, map.scale.high, share));
    });
    picture.text(name + "/low", {line.topLeft(), QPointF(bar.left() - 0.3 * em, line.bottom())},
                 displayText(name) + "   " + number(low), em, picture.style.muted, Qt::AlignRight);
    picture.text(name + "/high", {QPointF(bar.right() + 0.3 * em, line.top()), line.bottomRight()},
                 number(map.scale.high), em, picture.style.muted, Qt::AlignLeft);
}

} // namespace

QSize compareDesignSize(const Moment& moment)
{
    const std::vector<CompareTile> tiles = compareTiles(moment);
    const TileMargins margins({}, tiles);
    const auto length = [](int words) { return words > mostAxisWords / 2 ? 0 : 22 * words; };
    const int lines = sizeOf(tiles) > 3 ? 2 : 1;
    const QSize size((sizeOf(tiles) + lines - 1) / lines * (length(margins.cols) + 200),
                     lines * (length(margins.rows) + 400));
    return std::max(margins.rows, margins.cols) > 12 ? size.expandedTo({1280, 640}).boundedTo({8000, 8000})
                                                     : QSize(1280, 640);
}

Picture compareFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.view.comparison || !moment.hasSteps() || moment.view.comparison->variants.empty())
        return picture;
    const std::vector<CompareTile> tiles = compareTiles(moment);
    TileMargins margins(style, tiles);
    const double largestEm = std::max(style.legible(12), std::min({size.width() / 30, size.height() / 22, 30.0}));
    const QSizeF area(size.width(), size.height() - 1.8 * largestEm);

    // The largest type at which some arrangement has room for numbers; failing that, the largest cells.
    const auto roomWith = [&](int across) {
        return QSizeF(area.width() / across, area.height() / std::ceil(1.0 * sizeOf(tiles) / across));
    };
    const auto fit = [&](int across, double em) {
        const QSizeF cell = margins.cell(roomWith(across), em);
        return std::min(cell.width() / 2.8, cell.height() / 1.3);
    };
    double em = largestEm + 1;
    int across = 1;
    do {
        em = std::max(em - 1, style.legible(12));
        for (int count = 1; count <= sizeOf(tiles); ++count)
            across = fit(count, em) > fit(across, em) ? count : across;
    } while (em > std::max(style.legible(12), 0.7 * largestEm) && fit(across, em) < em);

    const QSizeF room = roomWith(across);
    // A long output takes the lines that it needs, up to a third of the tile.
    for (const CompareTile& tile : tiles)
        if (!tile.output.isEmpty()) {
            const QString whole = displayText(tile.map.moment->trace->text);
            const int lines = sizeOf(style.wrapped(whole + " …", room.width() - 0.6 * em, std::floor(em)));
            margins.foot = std::max(margins.foot, std::min(1.2 * lines + 0.3, room.height() / em / 3));
        }
    margins.fitWords(style, room, std::floor(em));
    for (int i = 0; i < sizeOf(tiles); ++i) {
        const int line = i / across;
        const int inLine = std::min(across, sizeOf(tiles) - line * across);
        picture.place(tilePicture(style, tiles[i], margins, room, std::floor(em)),
                      {(i % across + (across - inLine) / 2.0) * room.width(), line * room.height()},
                      fmt::format("tile/{}/", i));
    }
    double bottom = 0;
    for (const Mark& mark : picture.marks)
        bottom = std::max(bottom, mark.rect.bottom());
    const bool difference = tiles.back().subtracted.has_value();
    const QRectF line(0, std::min(bottom + 0.6 * em, area.height()), size.width() / (difference ? 2 : 1), 1.8 * em);
    if (const auto first = std::ranges::find_if(tiles, [](const auto& tile) { return tile.map.rows > 0; });
        first != tiles.end())
        addCompareScale(picture, *first, line, em);
    if (difference)
        addCompareScale(picture, tiles.back(), line.translated(line.width(), 0), em);
    return picture;
}

} // namespace attnlab
