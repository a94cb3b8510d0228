#include "core/base/number_text.h"
#include "core/trace/trace.h"
#include "ui/figures/figures.h"
#include "ui/figures/heatmap.h"

// Every head of a layered model. The weights are shown whole, wherever the playhead is, so that heads can be compared.

namespace attnlab {
namespace {

constexpr int thumbnailSide = 40;

struct HeadTile {
    int site = -1; ///< −1 for a layer's mean
    QImage image;
    HeadMeasures measures;
};

/// A part's tiles, layer by layer, each layer of several heads followed by its mean.
struct PartTiles {
    std::string name;
    int layers = 0;
    int heads = 0;
    std::vector<HeadTile> tiles;

    /// A single layer of many heads is wrapped into a square.
    bool wraps() const { return layers == 1 && heads > 4; }
    int across() const { return wraps() ? static_cast<int>(std::ceil(std::sqrt(heads + 1))) : sizeOf(tiles) / layers; }
    int down() const { return (sizeOf(tiles) + across() - 1) / across(); }
};

QImage thumbnailOf(const DrawingStyle& style, const SiteNumbers& numbers, const Moment& moment)
{
    const QSize cells(numbers.cols(), numbers.rows());
    QImage image(cells.boundedTo({thumbnailSide, thumbnailSide}), QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x) {
            const std::optional<double> most = strongestWeight(numbers, cellsOfPixel({x, y}, image.size(), cells));
            image.setPixelColor(
                x, y, most ? style.weightColour(moment.view.colours, moment.trace->weightScale, *most) : style.panel);
        }
    return image;
}

QList<PartTiles> makeTiles(const DrawingStyle& style, const Moment& moment)
{
    const Trace& trace = *moment.trace;
    QList<PartTiles> parts;
    for (int index = 0; index < sizeOf(trace.sites); ++index) {
        const Site& site = trace.sites[index];
        if (parts.empty() || parts.back().name != site.part)
            parts.push_back({site.part});
        PartTiles& part = parts.back();
        part.layers = site.layer + 1;
        part.heads = site.head + 1;
        part.tiles.push_back({index, thumbnailOf(style, site.numbers, moment), headMeasures(site)});
        if (part.heads > 1 && (index + 1 == sizeOf(trace.sites) || trace.sites[index + 1].head == 0)) {
            SiteNumbers mean(std::make_shared<const Matrix>(meanOverHeads(trace, site.part, site.layer)));
            mean.flags = site.numbers.flags;
            part.tiles.push_back({-1, thumbnailOf(style, mean, moment)});
        }
    }
    return parts;
}

/// Made once for a trace: a large model has tens of millions of weights.
QList<PartTiles> tilesOf(const DrawingStyle& style, const Moment& moment)
{
    static const Memo<DerivedKey, QList<PartTiles>> memo(2);
    return memo.get({moment.trace, {static_cast<int>(style.theme), static_cast<int>(moment.view.colours)}},
                    [&] { return makeTiles(style, moment); });
}

double measureOf(const HeadTile& tile, HeadOrder order)
{
    return order == HeadOrder::PreviousWord ? tile.measures.previousWord
           : order == HeadOrder::FirstToken ? tile.measures.firstToken
                                            : tile.measures.sharpness;
}

struct OverviewPen {
    Picture& picture;
    const Moment& moment;
    double em;
    bool numbered = true; ///< the layers and heads have their numbers in the margins
    double pitch = 0;
    const DrawingStyle& style = picture.style;

    bool sorted() const { return moment.view.headOrder != HeadOrder::Layer; }
    double small() const { return std::max(style.legible(11), 0.7 * em); }
    QSizeF margins() const
    {
        return numbered ? QSizeF(2.2 * small(), 1.3 * em + 1.3 * small()) : QSizeF(0.6 * em, 1.4 * em);
    }

    void tile(const HeadTile& head, const QRectF& cell, const std::string& key, bool wrapped) const
    {
        const bool captioned = (sorted() || wrapped) && pitch >= 50;
        const double side = std::floor(pitch - (captioned ? 1.25 * small() : std::max(1.0, pitch / 12)));
        const QRectF rect(std::round(cell.center().x() - side / 2), std::round(cell.top()), side, side);
        Mark& mark = picture.box(key, rect, noColour);
        mark.shape = Mark::Shape::Grid;
        mark.image = head.image;
        const QRectF caption(cell.left(), rect.bottom(), pitch, 1.15 * small());
        if (captioned && !sorted())
            picture.text(key + "/name", caption,
                         head.site < 0 ? "mean" : QString::number(moment.trace->sites[head.site].head + 1), small(),
                         style.muted);
        if (head.site < 0)
            return;
        const Site& site = moment.trace->sites[head.site];
        mark.target = {Target::Kind::Site, {{}, head.site}};
        mark.opacity = site.switchedOff ? 0.3 : 1;
        if (site.switchedOff)
            picture.line(key + "/off", rect.bottomLeft(), rect.topRight(), style.warning, 2);
        if (!captioned || !sorted())
            return;
        const std::string measure = numberText(measureOf(head, moment.view.headOrder), 2);
        picture.text(key + "/name", caption,
                     displayText(fmt::format("{}·{} {}", site.layer + 1, site.head + 1,
                                             measure.substr(measure.starts_with("0.") ? 1 : 0))),
                     std::min(small(), pitch / 4.6), style.muted);
    }

    void part(const PartTiles& tiles, QPointF corner) const
    {
        const QPointF grid = corner + QPointF(margins().width(), margins().height());
        std::vector<HeadTile> shown = tiles.tiles;
        if (sorted()) {
            std::erase_if(shown, [](const HeadTile& head) { return head.site < 0; });
            std::ranges::stable_sort(shown, std::greater<>(),
                                     [&](const HeadTile& head) { return measureOf(head, moment.view.headOrder); });
        }
        const int across = tiles.across();
        picture.text(tiles.name, {grid.x(), corner.y(), across * pitch, 1.3 * em}, displayText(tiles.name),
                     std::clamp(across * pitch / style.textWidth(displayText(tiles.name), 1, Face::Bold),
                                std::min(11.0, 0.9 * em), 0.9 * em),
                     style.ink, Qt::AlignLeft, Face::Bold);
        for (int i = 0; numbered && !tiles.wraps() && i < across; ++i)
            if (const bool mean = i == tiles.heads; mean || pitch > 1.3 * small() || i % 2 == 0)
                picture.text(fmt::format("{}/head/{}", tiles.name, i),
                             {grid.x() + (i - 1) * pitch, grid.y() - 1.3 * small(), 3 * pitch, 1.2 * small()},
                             !mean                   ? QString::number(i + 1)
                             : pitch > 2.2 * small() ? "mean"
                                                     : "m",
                             small(), style.muted);
        for (int layer = 0; numbered && layer < tiles.layers; layer += pitch < small() ? 2 : 1)
            picture.text(fmt::format("{}/layer/{}", tiles.name, layer),
                         {corner.x(), grid.y() + layer * pitch, margins().width() - 4, pitch},
                         QString::number(layer + 1), small(), style.muted, Qt::AlignRight);
        for (int i = 0; i < sizeOf(shown); ++i) {
            const int line = i / across;
            tile(shown[i], {grid + QPointF(i % across, line) * pitch, QSizeF(pitch, pitch)},
                 shown[i].site < 0 ? fmt::format("{}/mean/{}", tiles.name, i) : fmt::format("site/{}", shown[i].site),
                 tiles.wraps());
        }
    }
};

/// All parts, or those that the step involves, stand in the number of columns that gives the largest tiles.
void addParts(Picture& picture, const Moment& moment, bool all, const QRectF& area, double em)
{
    const QList<PartTiles> every = tilesOf(picture.style, moment);
    std::vector<const PartTiles*> parts;
    for (const PartTiles& part : every)
        if (all || moment.step().involves(part.tiles.front().site))
            parts.push_back(&part);
    OverviewPen pen{picture, moment, em};
    QSize tiles;
    for (const PartTiles* part : parts)
        tiles = tiles.expandedTo({part->across(), part->down()});
    pen.numbered = !pen.sorted() && std::ranges::any_of(parts, [](const PartTiles* part) {
        return part->tiles.size() > 1 && !part->wraps();
    });
    const QSizeF extra = pen.margins() + QSizeF(0.3 * em, 0.2 * em);
    const auto linesWith = [&](int across) { return (sizeOf(parts) + across - 1) / across; };
    const auto pitchWith = [&](int across) {
        return std::min((area.width() / across - extra.width()) / tiles.width(),
                        (area.height() / linesWith(across) - extra.height()) / tiles.height());
    };
    int across = 1;
    for (int count = 2; count <= sizeOf(parts); ++count)
        across = pitchWith(count) > pitchWith(across) ? count : across;
    pen.pitch = std::max(2.0, std::floor(pitchWith(across)));
    const QSizeF block = QSizeF(tiles) * pen.pitch + extra;
    for (int i = 0; i < sizeOf(parts); ++i) {
        const int line = i / across;
        const int inLine = std::min(across, sizeOf(parts) - line * across);
        pen.part(*parts[i], area.center() + QPointF((i % across - inLine / 2.0) * block.width(),
                                                    (line - linesWith(across) / 2.0) * block.height()));
    }
    if (const Mark* open = picture.find(Target::Kind::Site, {{}, moment.view.site});
        open != nullptr && !moment.view.exported) {
        const double width = std::clamp(std::round(pen.pitch / 12), 2.0, 4.0);
        picture
            .box("open", open->rect.adjusted(-width, -width, width, width), noColour, picture.style.colourOf(Role::Key))
            .pen = width;
    }
}

} // namespace

Picture overviewFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const double em = std::max(style.legible(14), std::min(size.width() / 50, size.height() / 33));
    const QRectF area = QRectF({}, size).adjusted(0.5 * em, 0.2 * em, -0.5 * em, -1.7 * em);
    addParts(picture, moment, true, area, em);
    const HeadOrder order = moment.view.headOrder;
    const QRectF foot(area.bottomLeft(), QSizeF(area.width(), 1.6 * em));
    const bool layers = moment.trace->sites.back().layer > 0 && size.width() > 36 * em;
    picture.whole("key", foot.adjusted(0.4 * em, 0, -14.5 * em, 0),
                  order == HeadOrder::Layer
                      ? QString(layers ? "layers down, heads across; " : "") + "in each, queries down and keys across"
                      : displayText("sorted by " + headOrderNames[static_cast<int>(order)] +
                                    "; under each: layer·head and its mean weight"),
                  std::max(style.legible(12), 0.8 * em), style.muted, Qt::AlignLeft);
    addWeightScale(picture, moment, foot.adjusted(foot.width() - 15.5 * em, 0, 1.5 * em, 0), em);
    return picture;
}

Picture layersFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (moment.isLayered())
        addParts(picture, moment, false, QRectF({}, size).adjusted(2, 2, -4, -2),
                 std::max(style.legible(13), std::min(size.width() / 30, size.height() / 20)));
    return picture;
}

} // namespace attnlab
