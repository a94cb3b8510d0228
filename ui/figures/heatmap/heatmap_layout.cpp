#include "ui/figures/heatmap/heatmap_layout.h"

#include "ui/figures/canvas/axis_labels.h"

#include <QtMath>

namespace attnlab {
namespace {

/// Of the figure's width or height, an axis's words take no more.
constexpr double mostWordShare = 0.36;
constexpr double noteLeading = 1.35;

std::vector<HeatmapNote> notesOf(const Heatmap& map)
{
    const HeatmapOptions& options = map.moment->view.heatmap;
    const Site& site = map.moment->site();
    std::vector<HeatmapNote> notes;
    if (!options.legend)
        return notes;
    const QString rowsSum = map.area.width() < map.cols ? qsay("each whole row sums to 1") : qsay("each row sums to 1");
    const QString columnsSum =
        map.area.height() < map.rows ? qsay("each whole column sums to 1") : qsay("each column sums to 1");
    if (!map.derived && !map.anyNotFinite)
        notes.push_back({!map.anyPartial       ? rowsSum
                         : map.columnsSumToOne ? columnsSum
                                               : qsay("not every row sums to 1")});
    if (options.fitted)
        notes.push_back(
            {qsay("scale fitted: {low} to {high}", map.scaleText(map.scale.low), map.scaleText(map.scale.high))});
    if (map.anyBlocked)
        notes.push_back({.text = qsay("blocked"), .hatched = true});
    if (map.anyNotFinite)
        for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL})
            notes.push_back({displayNumber(value, 0), value});
    if (!site.keys.rare.empty())
        notes.push_back({qsay("† rare in training")});
    return notes;
}

/// Sets them in lines from the origin, and returns the room that they take.
QSizeF flowNotes(const DrawingStyle& style, std::vector<HeatmapNote>& notes, double width, double pixels)
{
    QPointF next;
    QRectF taken;
    for (HeatmapNote& note : notes) {
        const double wide = style.textWidth(note.text, pixels) + (note.hasSample() ? 1.4 * pixels : 0);
        if (next.x() > 0 && next.x() + wide > width)
            next = {0, next.y() + noteLeading * pixels};
        note.rect = {next, QSizeF(std::min(wide, width), noteLeading * pixels)};
        next.rx() += wide + 1.2 * pixels;
        taken |= note.rect;
    }
    return taken.size();
}

/// "key looked at", followed by the part in view.
QString axisTitle(const QString& meaning, bool counted, int first, int count, int total)
{
    QStringList parts{meaning, counted ? qsay("by position") : "",
                      count < total ? QStringLiteral("%1–%2").arg(first + 1).arg(first + count) : ""};
    parts.removeAll(QString());
    return meaning.isEmpty() && !counted ? QString() : parts.join(", ");
}

QRect movedInside(const QRect& part, const QSize& whole)
{
    const QSize size = part.isEmpty() ? whole : part.size().boundedTo(whole);
    return {QPoint(std::clamp(part.left(), 0, whole.width() - size.width()),
                   std::clamp(part.top(), 0, whole.height() - size.height())),
            size};
}

} // namespace

/// The room for the cells and their labels, and what the labels need.
struct HeatmapLayout::Trial {
    const DrawingStyle& style;
    QSize cells;
    QSizeF room;
    double rowEms = 0;
    double colEms = 0;
    QSizeF positions; ///< the labelRoom of axes that count
};

/// The largest type that holds every word: upright ones only if need be, and smaller than the floor only after that.
QSizeF HeatmapLayout::chooseLabels(const Trial& trial)
{
    const bool rowWords = !m_wordless.testFlag(Qt::Vertical);
    const bool colWords = !m_wordless.testFlag(Qt::Horizontal);
    const double usual = std::min(em, trial.style.legible(11));
    QSizeF cell;
    const auto fitsAt = [&](int pixels) {
        labelPixels = pixels;
        const QSizeF wanted(trial.rowEms * pixels, upright ? trial.colEms * pixels : 1.1 * pixels);
        const QSizeF allowed = wanted.boundedTo(mostWordShare * room);
        labelRoom = {rowWords ? allowed.width() : trial.positions.width(),
                     colWords ? allowed.height() : trial.positions.height()};
        const QSizeF left = (trial.room - labelRoom).expandedTo({10, 10});
        const double width = left.width() / trial.cells.width();
        const double height = left.height() / trial.cells.height();
        const double wordWidth = !colWords ? 0 : upright ? 1.25 * pixels : trial.colEms * pixels + 0.4 * pixels;
        cell = {std::min({width, std::max(1.6 * height, wordWidth), 5.5 * em}),
                std::min({height, std::max(width, 1.7 * em), 4 * em})};
        const double pitch = pixels > usual ? 1.2 * pixels : pixels;
        return (!rowWords || (cell.height() >= pitch && allowed.width() == wanted.width())) &&
               (!colWords || (cell.width() >= (upright ? pitch : wordWidth) && allowed.height() == wanted.height()));
    };
    upright = false;
    const int least = std::min(trial.style.leastWord(), static_cast<int>(em));
    const bool turnsEarly = colWords && trial.colEms > 1; // a single letter gains nothing by turning
    for (int pixels = static_cast<int>(em); pixels >= (turnsEarly ? std::max(usual, 0.8 * em) : least); --pixels)
        if (fitsAt(pixels))
            return cell;
    upright = colWords;
    for (int pixels = static_cast<int>(em); !fitsAt(pixels) && pixels > least;)
        --pixels;
    return cell;
}

HeatmapLayout::HeatmapLayout(const DrawingStyle& style, const Heatmap& map, const QSizeF& size, const QRect& inView)
    : whole(map.cols, map.rows), part(inView.isEmpty() ? map.area : movedInside(inView, whole)), room(size)
{
    const HeatmapOptions& options = map.moment->view.heatmap;
    em = style.legible(options.em > 0 ? options.em : std::max(13.0, std::min(size.width() / 26, size.height() / 17)));
    axisPixels = std::floor(std::max(style.legible(12), 0.8 * em));
    if (map.rows == 0)
        return;
    // A narrow heatmap on a slide gives up its colour bar and its sums for the sake of its numbers and words.
    const bool crowded =
        size.width() < (map.area.width() + 12) * std::max<double>(style.leastWord(), 0.7 * style.floor);
    const double numbersNeed = map.area.width() <= 8 && style.onSlide ? 2.3 * map.area.width() + 11 : 0;
    const bool hasLegend =
        options.legend && (options.em > 0 || size.width() >= std::max(21.0, numbersNeed) * style.floor);
    sums = !map.derived && options.numbers && (map.anyBlocked || map.anyPartial) && (hasLegend || style.floor == 0) &&
           !crowded && size.width() >= (numbersNeed + 3.5) * style.floor &&
           size.height() > (map.area.height() + 8) * 1.2 * style.legible(11);
    const auto [low, high] = map.scale;
    const double endEms =
        widestWordEms(style, {map.scaleText(low), map.scaleText(low / 2 + high / 2), map.scaleText(high)});
    const double legendWidth = hasLegend ? 1.3 * em + std::max(endEms + 0.3, 2.2) * axisPixels : 0;
    if (style.textWidth(options.title, std::max<double>(style.leastWhole(), 0.7 * em), Face::Bold) > size.width() - em)
        titleLines = style.wrapped(options.title, 0.85 * (size.width() - em), em);
    else if (!options.title.isEmpty())
        titleLines << options.title;
    const double titleHeight = titleLines.isEmpty() ? 0 : (0.7 + 1.3 * sizeOf(titleLines)) * em;
    notes = notesOf(map);
    const QSizeF noteRoom = flowNotes(style, notes, size.width() - 1.7 * axisPixels, axisPixels);

    // Room is kept for every word, so that nothing moves when one is revealed or forced, or on another page.
    const Site& site = map.moment->site();
    const double digitEms = style.textWidth(QString::number(map.crop.bottom() + 1), 1);
    Trial trial{style,
                map.area.size(),
                {},
                widestWordEms(style, map.queries.mid(map.crop.top(), map.crop.height())) + 0.4,
                widestWordEms(style, map.keys.mid(map.crop.left(), map.crop.width())),
                QSizeF(digitEms, 1.1) * axisPixels};
    const QString place = map.moment->trace->sites.size() > 1 ? displayText(site.title + ": ") : "";
    QMarginsF margins;
    QSizeF cell;
    for (Qt::Orientations counts, earlier = Qt::Horizontal; counts != earlier;) {
        earlier = counts;
        const QString side =
            axisTitle(options.rowTitle.value_or(displayText(site.queries.meaning)),
                      counts.testFlag(Qt::Vertical) && inView.isEmpty(), part.top(), part.height(), map.rows);
        columnTitle = style
                          .wrapped(axisTitle(options.columnTitle.value_or(place + displayText(site.keys.meaning)),
                                             counts.testFlag(Qt::Horizontal) && inView.isEmpty(), part.left(),
                                             part.width(), map.cols),
                                   size.width() - 1.7 * axisPixels, axisPixels)
                          .mid(0, options.columnTitle ? -1 : 3);
        const double top = titleHeight + 0.7 * em + 1.2 * axisPixels * sizeOf(columnTitle);
        const bool wraps = options.rowTitle && style.textWidth(side, axisPixels) > size.height() - top - 4;
        rowTitle = style.wrapped(side, wraps ? size.height() - top - 4 : HUGE_VAL, axisPixels);
        margins = {0.6 * em + (rowTitle.isEmpty() ? 0 : (0.2 + 1.2 * sizeOf(rowTitle)) * axisPixels), top,
                   0.4 * em + (sums ? 3.5 * axisPixels : 0) + legendWidth, 0.6 * em + noteRoom.height()};
        trial.room = size.shrunkBy(margins);
        cell = chooseLabels(trial);
        // The axis that is further from fitting gives up its words first, which may leave room for the other's.
        const double across = counts.testFlag(Qt::Horizontal) ? HUGE_VAL : cell.width();
        const double down = counts.testFlag(Qt::Vertical) ? HUGE_VAL : cell.height();
        if (!holdsWords(std::min(across, down), labelPixels))
            counts |= across < down ? Qt::Horizontal : Qt::Vertical;
        m_wordless = map.moment->view.exported ? counts : Qt::Orientations(); // on screen, zooming brings the words
    }
    margins += QMarginsF(labelRoom.width(), labelRoom.height(), 0, 0);
    const QSizeF grid(cell.width() * map.area.width(), cell.height() * map.area.height());
    used = QRectF({}, grid.grownBy(margins));
    used.moveCenter(QRectF({}, size).center());
    const QPoint corner = (used.topLeft() + QPointF(margins.left(), margins.top())).toPoint();
    cells = {corner, QSize(qCeil(grid.width()), qCeil(grid.height()))};
    title = {0.5 * em, used.top(), size.width() - em, 2 * em};
    if (const double height = std::clamp(grid.height(), 3 * em, 16 * em); hasLegend)
        legend = QRectF(used.right() - legendWidth + 0.3 * em, cells.top(), 0.7 * em, height).toRect();
    // Beside a single row, the bar reaches below the cells.
    const double noteLeft = std::min<double>(cells.left(), size.width() - 0.3 * em - noteRoom.width());
    const bool meetsBar = legend.bottom() > cells.bottom() && noteLeft + noteRoom.width() > legend.left();
    if (meetsBar)
        legend.moveBottom(cells.bottom());
    for (HeatmapNote& note : notes)
        note.rect.translate(noteLeft, cells.bottom() + 0.5 * em);
    cell = isZoomed() ? cellRect(0, 0).size() : cell;
    const double numberEms = style.textWidth(displayNumber(low, map.moment->view.decimals), 1);
    const double fitted =
        std::min({1.1 * em, std::max(0.62 * cell.height(), std::min(style.floor, 0.9 * cell.height())),
                  cell.width() / (numberEms + 0.3)});
    numberPixels = options.numbers && fitted >= style.legible(10) ? static_cast<int>(fitted) : 0;
}

QRectF HeatmapLayout::cellRect(int row, int col) const
{
    const QSizeF cell(1.0 * cells.width() / part.width(), 1.0 * cells.height() / part.height());
    return {cells.topLeft() + QPointF((col - part.left()) * cell.width(), (row - part.top()) * cell.height()), cell};
}

Qt::Orientations HeatmapLayout::counted() const
{
    Qt::Orientations axes = m_wordless;
    if (!holdsWords(cellRect(0, 0).width(), labelPixels))
        axes |= Qt::Horizontal;
    if (!holdsWords(cellRect(0, 0).height(), labelPixels))
        axes |= Qt::Vertical;
    return axes;
}

QRectF HeatmapLayout::rowRect(int row) const
{
    const QRectF first = cellRect(row, part.left());
    return {first.topLeft(), QSizeF(cells.width(), first.height())};
}

QSize heatmapDesignSize(const Moment& moment)
{
    const DrawingStyle style;
    const Heatmap map(moment);
    if (map.rows == 0)
        return {480, 160};
    // Cells shrink until the figure is about 1,800 pixels wide, and then it grows.
    const auto length = [](int count, int pleasant, int usual) {
        const int pitch = std::clamp(usual / count, count > 150 ? leastWordPitch : 18, pleasant);
        return count > mostAxisWords ? usual : count * pitch;
    };
    const QSize count = map.area.size();
    const QSize cell = count.width() > 8 ? QSize(48, 38) : QSize(76, 52);
    const QSizeF grid(length(count.width(), cell.width(), 1520), length(count.height(), cell.height(), 1400));
    const HeatmapLayout spacious(style, map, grid + QSizeF(900, 900));
    const double em = spacious.em;
    const double title = std::min(style.textWidth(moment.view.heatmap.title, em, Face::Bold) + 2 * em, 1000.0);
    const QSizeF least(std::max(title, 17 * em), 11.5 * em);
    // Its margins stay, and titles and notes may take more lines in less width.
    QSizeF size = (spacious.used.size() - spacious.cells.size() + grid + QSizeF(em, em) / 2).expandedTo(least);
    const HeatmapLayout narrow(style, map, {size.width(), 2 * size.height()});
    size.setHeight(narrow.used.height() - narrow.cells.height() + grid.height() + em / 2);
    return (HeatmapLayout(style, map, size.expandedTo(least)).used.size() + QSizeF(em, em) / 2)
        .expandedTo({std::min(size.width(), std::max(least.width(), 30 * em)), least.height()})
        .toSize();
}

} // namespace attnlab
