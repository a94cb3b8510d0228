#include "core/base/number_text.h"
#include "ui/figures/heatmap/heatmap.h"
#include "ui/figures/heatmap/leaders.h"
#include "ui/figures/moment/figures.h"

// Every head of a layered model. The weights are shown whole, wherever the playhead is, so that heads can be compared.

namespace attnlab {
namespace {

constexpr int thumbnailSide = 40;

struct HeadTile {
    int site = -1; ///< −1 for a layer's mean
    QImage image;
    double measure = 0; ///< if the heads are ranked
};

/// A part's tiles, layer by layer, each layer of several heads followed by its mean.
struct PartTiles {
    std::string name;
    int layers = 0;
    int heads = 0;
    std::vector<HeadTile> tiles;
    int rankedAcross = 0; ///< ranked heads have no layers to keep to, so they fill the room

    /// A single layer of many heads is wrapped into a square.
    bool wraps() const { return layers == 1 && heads > 4; }
    int across() const
    {
        return rankedAcross > 0 ? rankedAcross
               : wraps()        ? static_cast<int>(std::ceil(std::sqrt(heads + 1)))
                                : sizeOf(tiles) / layers;
    }
    int down() const { return ((rankedAcross > 0 ? layers * heads : sizeOf(tiles)) + across() - 1) / across(); }
};

QImage thumbnailOf(const DrawingStyle& style, const SiteNumbers& numbers, const SiteAxis& keys, const Moment& moment)
{
    const QSize cells(numbers.cols(), numbers.rows());
    const QSize size = cells.boundedTo({thumbnailSide, thumbnailSide});
    const bool setsAside = moment.view.thumbnails == Thumbnails::SetAside;
    std::vector<std::optional<double>> weights;
    WeightScale scale = moment.trace->weightScale;
    double largest = 0;
    for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x) {
            const QRect part = cellsOfPixel({x, y}, size, cells);
            std::optional<double>& most = weights.emplace_back();
            for (int key = part.left(); key <= part.right(); ++key)
                if (const std::optional<double> own =
                        setsAside && (key == 0 || keys.marks.contains(key))
                            ? std::nullopt
                            : strongestWeight(numbers, {key, part.top(), 1, part.height()});
                    own && (!most || weightSalience(*own) > weightSalience(*most)))
                    most = own;
            largest = most && std::isfinite(*most) ? std::max(largest, *most) : largest;
        }
    if (moment.view.thumbnails != Thumbnails::Fixed && largest > scale.low)
        scale.high = largest;
    QImage image(size, QImage::Format_RGB32);
    for (int i = 0; const std::optional<double>& weight : weights) {
        image.setPixelColor(i % size.width(), i / size.width(),
                            weight ? style.weightColour(moment.view.colours, scale, *weight) : style.panel);
        ++i;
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
        part.tiles.push_back({index, thumbnailOf(style, site.numbers, site.keys, moment)});
        if (part.heads > 1 && (index + 1 == sizeOf(trace.sites) || trace.sites[index + 1].head == 0)) {
            SiteNumbers mean(std::make_shared<const Matrix>(meanOverHeads(trace, site.part, site.layer)));
            mean.flags = site.numbers.flags;
            part.tiles.push_back({-1, thumbnailOf(style, mean, site.keys, moment)});
        }
    }
    return parts;
}

/// Made once for a trace: a large model has tens of millions of weights.
QList<PartTiles> tilesOf(const DrawingStyle& style, const Moment& moment)
{
    static const Memo<DerivedKey, QList<PartTiles>> memo(2);
    return memo.get({moment.trace,
                     {static_cast<int>(style.theme),
                      8 * static_cast<int>(moment.view.colours) + static_cast<int>(moment.view.thumbnails)}},
                    [&] { return makeTiles(style, moment); });
}

struct OverviewPen : Drawing {
    bool numbered = true; ///< the layers and heads have their numbers in the margins
    double pitch = 0;
    std::vector<RankedHead> ranking = rankingOf(moment).heads;

    bool sorted() const { return !ranking.empty(); }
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
        Mark& mark = picture.image(key, rect, head.image, Mark::Shape::Grid);
        const QRectF caption(cell.left(), rect.bottom(), pitch, 1.15 * small());
        if (captioned && !sorted())
            picture.text(key + "/name", caption,
                         head.site < 0 ? qsay("mean") : QString::number(moment.trace->sites[head.site].headNumber()),
                         small(), style.muted);
        if (head.site < 0)
            return;
        const Site& site = moment.trace->sites[head.site];
        mark.target = Target::of(Target::Kind::Site, head.site);
        mark.opacity = site.switchedOff ? 0.3 : 1;
        if (site.switchedOff)
            picture.line(key + "/off", rect.bottomLeft(), rect.topRight(), style.warning, 2);
        if (!captioned || !sorted())
            return;
        const std::string measure = numberText(head.measure, 2);
        picture.text(key + "/name", caption,
                     displayText(fmt::format("{}·{} {}", site.layerNumber(), site.headNumber(),
                                             measure.substr(measure.starts_with("0.") ? 1 : 0))),
                     std::min(small(), pitch / 4.6), style.muted);
    }

    void part(const PartTiles& tiles, QPointF corner) const
    {
        const QPointF grid = corner + QPointF(margins().width(), margins().height());
        std::vector<HeadTile> shown = tiles.tiles;
        if (sorted()) {
            shown.clear();
            for (const RankedHead& head : ranking)
                if (const int own = indexOf(tiles.tiles, head.site, &HeadTile::site); own >= 0)
                    shown.emplace_back(tiles.tiles[own]).measure = head.measure;
        }
        const int across = tiles.across();
        const auto siteAt = [&](int place) -> const Site& { return moment.trace->sites[tiles.tiles[0].site + place]; };
        picture.text(tiles.name, {grid.x(), corner.y(), across * pitch, 1.3 * em}, displayText(tiles.name),
                     std::clamp(across * pitch / style.textWidth(displayText(tiles.name), 1, Face::Bold),
                                std::min(11.0, 0.9 * em), 0.9 * em),
                     style.ink, Qt::AlignLeft, Face::Bold);
        for (int i = 0; numbered && !tiles.wraps() && i < across; ++i)
            if (const bool mean = i == tiles.heads; mean || pitch > 1.3 * small() || i % 2 == 0)
                picture.text(fmt::format("{}/head/{}", tiles.name, i),
                             {grid.x() + (i - 1) * pitch, grid.y() - 1.3 * small(), 3 * pitch, 1.2 * small()},
                             !mean                   ? QString::number(siteAt(i).headNumber())
                             : pitch > 2.2 * small() ? qsay("mean")
                                                     : "m",
                             small(), style.muted);
        for (int layer = 0; numbered && layer < tiles.layers; layer += pitch < small() ? 2 : 1)
            picture.text(fmt::format("{}/layer/{}", tiles.name, layer),
                         {corner.x(), grid.y() + layer * pitch, margins().width() - 4, pitch},
                         QString::number(siteAt(layer * tiles.heads).layerNumber()), small(), style.muted,
                         Qt::AlignRight);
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
    QList<PartTiles> every = tilesOf(picture.style, moment);
    OverviewPen pen{{picture, moment, em}};
    if (!all)
        pen.ranking.clear();
    for (PartTiles& part : every)
        if (pen.sorted() && every.size() == 1)
            part.rankedAcross = std::max(
                1, qCeil(std::sqrt(part.layers * part.heads * area.width() / std::max(area.height() - 1.6 * em, em))));
    std::vector<const PartTiles*> parts;
    for (const PartTiles& part : every)
        if (const int first = part.tiles.front().site;
            pen.sorted() ? isAmong(first, pen.ranking, &RankedHead::site) : all || moment.step().involves(first))
            parts.push_back(&part);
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
    if (const Mark* open = picture.find(Target::of(Target::Kind::Site, moment.view.site));
        open != nullptr && !moment.view.exported) {
        const double width = std::clamp(std::round(pen.pitch / 12), 2.0, 4.0);
        picture
            .box("open", open->rect.adjusted(-width, -width, width, width), noColour, picture.style.colourOf(Role::Key))
            .pen = width;
    }
}

/// Whether a trained model's heads make a sink of their first key for the last query, on average.
bool hasSinks(const Moment& moment)
{
    double sum = 0;
    for (const Site& site : moment.trace->sites)
        sum += site.numbers.rows() > 3 && site.numbers.cols() > 3 ? site.numbers.excess(site.numbers.rows() - 1, 0) : 0;
    return !moment.trace->model.empty() && sum >= sinkExcess * sizeOf(moment.trace->sites);
}

} // namespace

Picture overviewFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const double em = std::max(style.legible(14), std::min(size.width() / 50, size.height() / 33));
    const double pixels = std::max(style.legible(13), 0.8 * em);
    const Thumbnails scale = moment.view.thumbnails;
    const bool sinks = scale != Thumbnails::SetAside && hasSinks(moment);
    const double lines = (scale == Thumbnails::SetAside || sinks ? 1 : 0) + (moment.trace->anyNotFinite ? 1 : 0);
    QRectF area = QRectF({}, size).adjusted(0.9 * em, 0.2 * em, -0.5 * em, -(1.9 + 1.25 * lines) * pixels);
    const QRectF foot(area.bottomLeft() + QPointF(0, 0.2 * pixels), QSizeF(area.width(), 1.4 * pixels));
    if (moment.view.sort.order == HeadOrder::Pair)
        addPairWords(picture, moment, area, pixels);
    if (moment.view.sort.ranks()) {
        const double width = std::min(16 * pixels, 0.52 * area.width());
        addLeaders(picture, moment, area.adjusted(area.width() - width, 0.4 * pixels, 0, 0), pixels);
        area.setRight(area.right() - width - 0.3 * em);
    }
    addParts(picture, moment, true, area.adjusted(-0.4 * em, 0, 0, 0), em);
    const bool layers = moment.trace->sites.back().layer > 0 && size.width() > 44 * pixels;
    const double legend = (scale == Thumbnails::Fixed ? 12 : 18) * pixels;
    if (foot.width() > legend + 8 * pixels)
        picture.whole("key", foot.adjusted(0, 0, -legend, 0),
                      !rankingOf(moment).heads.empty() ? qsay("ranked; 4·2 is layer 4, head 2")
                      : layers                         ? qsay("layers down, heads across; in each, queries down")
                                                       : qsay("in each, queries down"),
                      pixels, style.muted, Qt::AlignLeft);
    addScaleBar(picture, foot.adjusted(std::max(foot.width() - legend, 0.0), 0, 0, 0), pixels,
                scaleEnd(moment.trace->weightScale.low),
                scale == Thumbnails::Fixed ? scaleEnd(moment.trace->weightScale.high) : qsay("each head’s largest"),
                [&](double share) { return style.weightColour(moment.view.colours, share); });
    QRectF sample(foot.topLeft() + QPointF(0, (1.3 * lines + 0.2) * pixels), QSizeF(pixels, pixels));
    for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL})
        if (const std::string name = numberText(value, 0); moment.trace->anyNotFinite) {
            picture.box("sample/" + name, sample, style.weightColour(moment.view.colours, {}, value));
            picture.text("sample/name/" + name,
                         {sample.right() + 0.3 * pixels, sample.top() - 0.2 * pixels, 2.6 * pixels, 1.4 * pixels},
                         displayText(name), pixels, style.muted, Qt::AlignLeft);
            sample.translate(4.4 * pixels, 0);
        }
    if (scale == Thumbnails::SetAside || sinks)
        picture.whole("aside", foot.translated(0, 1.3 * pixels),
                      sinks ? qsay("A bright first column is an attention sink: heads rest there.")
                            : qsay("The attention sinks, the first and the special tokens, are left out."),
                      pixels, style.muted, Qt::AlignRight);
    return picture;
}

Picture layersFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.isLayered())
        return picture;
    const double em = std::max(style.legible(13), std::min(size.width() / 30, size.height() / 20));
    const bool fixed = moment.view.thumbnails == Thumbnails::Fixed;
    addParts(picture, moment, false, QRectF({}, size).adjusted(2, 2, -4, fixed ? -2 : -1.3 * em), em);
    if (!fixed)
        picture.whole("key", {4, size.height() - 1.3 * em, size.width() - 8, 1.3 * em},
                      moment.view.thumbnails == Thumbnails::Fitted
                          ? qsay("each on its own scale")
                          : qsay("own scales; first and special tokens left out"),
                      std::max(12.0, 0.8 * em), style.muted);
    return picture;
}

} // namespace attnlab
