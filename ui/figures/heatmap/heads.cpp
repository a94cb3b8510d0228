#include "core/base/number_text.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/heatmap/heatmap.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// Strips of colour, one per row, pooled by maximum where cells would be under two pixels.
void addSmallHeatmap(Picture& picture, const Moment& moment, int site, const QRectF& rect)
{
    const SiteNumbers& numbers = moment.trace->sites[site].numbers;
    const std::vector<RowProgress> progress = moment.progress(site);
    const int knownKeys = moment.knownKeys();
    const int rows = numbers.rows();
    const int cols = numbers.cols();
    const int down = std::min(rows, std::max(1, static_cast<int>(rect.height() / 2)));
    const int across = std::min(cols, std::max(1, static_cast<int>(rect.width() / 2)));
    for (int y = 0; y < down && across > 0; ++y) {
        Mark& strip = picture.box(
            fmt::format("{}/{}", site, y),
            {rect.left(), rect.top() + rect.height() * y / down, rect.width(), rect.height() / down}, noColour);
        strip.shape = Mark::Shape::Strip;
        for (int x = 0; x < across; ++x) {
            const QRect cells = cellsOfPixel({x, y}, {across, down}, {cols, rows});
            const int row = cells.top();
            const double most = strongestWeight(numbers, cells).value_or(0);
            const bool exists = cells.left() < knownKeys;
            const bool blocked = exists && progress[row].masked && most == 0 && numbers.blocked(row, cells.left());
            strip.colours.push_back(
                blocked ? picture.style.paper
                : exists && progress[row].weighted
                    ? picture.style.weightColour(moment.view.colours, moment.trace->weightScale, most)
                    : picture.style.panel);
            if (const QSizeF cell(rect.width() / across, rect.height() / down); blocked && cell.width() >= 8)
                picture
                    .box(fmt::format("{}/{}/{}", site, y, x),
                         {strip.rect.topLeft() + QPointF(x * cell.width(), 0), cell}, noColour)
                    .hatched = true;
        }
    }
}

void addTileNumbers(Picture& picture, const Moment& moment, int site, const QRectF& rect, double em)
{
    const SiteNumbers& numbers = moment.trace->sites[site].numbers;
    const std::vector<RowProgress> progress = moment.progress(site);
    const QSizeF cell(rect.width() / numbers.cols(), rect.height() / numbers.rows());
    const double pixels = std::min({0.8 * em, 0.8 * cell.height(), cell.width() / (0.6 * moment.view.decimals + 1.3)});
    for (int row = 0; row < numbers.rows() && pixels >= picture.style.legible(12); ++row)
        for (int col = 0; col < numbers.cols() && progress[row].weighted; ++col)
            if (const double weight = numbers.weight(row, col); !numbers.blocked(row, col))
                picture.text(fmt::format("{}/number/{}/{}", site, row, col),
                             {rect.topLeft() + QPointF(col * cell.width(), row * cell.height()), cell},
                             displayNumber(weight, moment.view.decimals), pixels,
                             inkOn(picture.style.weightColour(moment.view.colours, moment.trace->weightScale, weight)));
}

/// The room that the words take beside and under each tile.
struct TileWords {
    double pixels = 0;
    double left = 0;
    double below = 0;
    bool upright = false;
};

void addTileWords(Picture& picture, const Moment& moment, const Site& site, const QRectF& rect, bool withQueries,
                  const TileWords& words)
{
    const std::vector<RowProgress> progress = moment.progress();
    const QSizeF cell(rect.width() / sizeOf(site.keys.labels), rect.height() / sizeOf(site.queries.labels));
    for (int i = 0; i < moment.knownKeys(); ++i) {
        const QRectF place(rect.left() + i * cell.width(), rect.bottom() + 5, cell.width(), words.below);
        Mark& mark = picture.text(fmt::format("{}/key/{}", site.name, i), words.upright ? place.transposed() : place,
                                  displayText(site.keys.shown()[i]), words.pixels, picture.style.ink,
                                  words.upright ? Qt::AlignRight : Qt::AlignHCenter);
        mark.rect = place;
        mark.upright = words.upright;
    }
    for (int i = 0; withQueries && i < sizeOf(site.queries.labels); ++i)
        picture.text(fmt::format("{}/query/{}", site.name, i),
                     {rect.left() - words.left - 6, rect.top() + i * cell.height(), words.left, cell.height()},
                     progress[i].labelled ? displayText(site.queries.shown()[i]) : "", words.pixels, picture.style.ink,
                     Qt::AlignRight);
}

} // namespace

QString scaleEnd(double value)
{
    return displayNumber(value, shownExactly(value, 0) ? 0 : std::abs(value) < 0.1 ? 3 : 2);
}

void addScaleBar(Picture& picture, const QRectF& line, double pixels, const QString& low, const QString& high,
                 const std::function<QColor(double)>& colourAt)
{
    const DrawingStyle& style = picture.style;
    const QString start = qsay("weight") + "  " + low;
    const double left = style.textWidth(start, pixels) + 0.5 * pixels;
    const double right = style.textWidth(high, pixels) + 0.5 * pixels;
    const double width = std::clamp(line.width() - left - right, pixels, 10 * pixels);
    const QRectF bar(line.center().x() + (left - right - width) / 2, line.center().y() - 0.37 * pixels, width,
                     0.75 * pixels);
    picture.colourBar("scale", bar, 64, colourAt);
    picture.text("scale/0", {bar.left() - left, line.top(), left - 0.3 * pixels, line.height()}, start, pixels,
                 style.muted, Qt::AlignRight);
    picture.text("scale/1", {bar.right() + 0.3 * pixels, line.top(), right - 0.3 * pixels, line.height()}, high, pixels,
                 style.muted, Qt::AlignLeft);
}

void addWeightScale(Picture& picture, const Moment& moment, const QRectF& line, double em)
{
    const WeightScale& scale = moment.trace->weightScale;
    addScaleBar(picture, line, std::max(picture.style.legible(12), 0.8 * em), scaleEnd(scale.low), scaleEnd(scale.high),
                [&](double share) { return picture.style.weightColour(moment.view.colours, share); });
}

Picture headsFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.hasSite())
        return picture;
    const Step& step = moment.step();
    const int heads = moment.headCount();
    const double em = std::max(style.legible(13), std::min(size.width() / 26, size.height() / 18));
    // A few heads of a short sentence have room for the words.
    const Site& shownSite = moment.trace->sites[step.firstSite];
    const bool worded =
        heads <= 4 && size.width() > 500 && std::max(shownSite.numbers.rows(), shownSite.numbers.cols()) <= 8;
    TileWords words{std::max(style.legible(12), 0.65 * em)};
    if (worded) {
        const double widestKey = (widestWordEms(style, axisWords(shownSite.keys)) + 0.3) * words.pixels;
        words.left = (widestWordEms(style, axisWords(shownSite.queries)) + 0.3) * words.pixels;
        words.upright = widestKey * shownSite.numbers.cols() * std::min(heads, 2) > 0.7 * size.width() ||
                        widestKey * shownSite.numbers.cols() > (heads > 2 ? 0.25 : 0.6) * size.height();
        words.below = words.upright ? widestKey : em;
    }
    const double below = words.below;
    const QRectF area = QRectF({}, size).adjusted(words.left + 0.6 * em, 0.3 * em, -0.6 * em, -1.8 * em);
    const auto sideWith = [&](int across) {
        const int down = (heads + across - 1) / across;
        return std::min(area.width() / across - 0.8 * em, area.height() / down - 1.7 * em - below);
    };
    int across = 1;
    for (int count = 2; count <= heads; ++count)
        across = sideWith(count) > sideWith(across) ? count : across;
    const int down = (heads + across - 1) / across;
    const double side = std::max(sideWith(across), 4.0);
    const QSizeF pitch(side + 0.8 * em, side + 1.7 * em + below);
    const QPointF corner = area.center() - QPointF(across * pitch.width(), down * pitch.height()) / 2;
    for (int i = 0; i < heads; ++i) {
        const int site = step.firstSite + i;
        const int line = i / across;
        const QRectF rect =
            QRectF(corner + QPointF(i % across * pitch.width() + 0.4 * em, line * pitch.height() + 1.4 * em),
                   QSizeF(side, side))
                .toRect();
        const bool shown = site == moment.view.site && !moment.view.exported;
        const QString title = displayText(moment.trace->sites[site].title);
        picture.text(fmt::format("title/{}", site),
                     {rect.left() - 0.4 * em, rect.top() - 1.45 * em, pitch.width(), 1.3 * em},
                     style.textWidth(title, 0.9 * em, Face::Bold) < pitch.width() ? title : QString::number(i + 1),
                     0.9 * em, shown ? style.ink : style.muted, Qt::AlignHCenter, shown ? Face::Bold : Face::Sans);
        addSmallHeatmap(picture, moment, site, rect);
        if (worded) {
            addTileNumbers(picture, moment, site, rect, em);
            addTileWords(picture, moment, moment.trace->sites[site], rect, i % across == 0, words);
        }
        const double pen = shown ? std::round(em / 6) : 1;
        Mark& frame = picture.box(fmt::format("frame/{}", site), rect.adjusted(-pen, -pen, pen, pen), noColour,
                                  shown ? style.colourOf(Role::Weight) : style.rule);
        frame.pen = pen;
        frame.target = Target::of(Target::Kind::Site, site);
    }
    addWeightScale(picture, moment, {area.left(), corner.y() + down * pitch.height(), area.width(), 1.6 * em}, em);
    return picture;
}

} // namespace attnlab
