// A picture whose patches are the words. A click on a patch makes it the one that looks.
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// Up to this many patches show their weights as numbers, and more of them as light.
constexpr int mostNumberedPatches = 16;

/// The step's own, or else the class token or the first patch.
int lookingRow(const Moment& moment)
{
    if (const std::optional<SiteCell> word = moment.view.arcWord; word && word->query >= 0)
        return word->query;
    if (moment.view.pinned)
        return moment.view.pinned->query;
    const Step& step = moment.step();
    return step.row >= 0 && step.earlierRows == 0 && (!moment.view.finished || moment.isOnMap()) ? step.row : 0;
}

Target patchTarget(const Moment& moment, int row)
{
    const std::vector<Step>& steps = moment.walk().steps;
    const int own = indexOf(steps, true, [&](const Step& step) { return step.row == row && step.earlierRows == 0; });
    if (moment.isOnMap() && !moment.view.overview)
        return Target::of(Target::Kind::Token, row);
    if (own < 0 || moment.view.overview || moment.view.finished)
        return Target::of(Target::Kind::ArcWord, SiteCell{row, -1});
    return Target::of(Target::Kind::Position,
                      Stretch{positionOf(moment.walk(), {own, steps[own].weightStage(moment.view.site)})});
}

struct PatchDrawing {
    Picture& picture;
    const Moment& moment;
    QRectF frame;
    double pixels;
    std::vector<double> weights; ///< empty until they are known
    const DrawingStyle& style = picture.style;
    const PatchGrid& grid = moment.trace->picture.value().grid;
    int first = moment.site().numbers.cols() - grid.count(); ///< the key of the first patch
    bool numbered = grid.count() <= mostNumberedPatches;
    double largest = weights.empty() ? 1 : std::max(*std::max_element(weights.begin() + first, weights.end()), 1e-30);

    QRectF cellOf(int patch) const
    {
        const double side = frame.width() / grid.across;
        const int line = patch / grid.across;
        const double gap = numbered ? side / 22 : side > 14 ? 0.6 : 0;
        return QRectF(frame.topLeft() + QPointF(patch % grid.across, line) * side, QSizeF(side, side))
            .adjusted(gap, gap, -gap, -gap);
    }

    static QColor dimmed(const QColor& colour, double share)
    {
        return mixed(QColor(8, 10, 24), colour, 0.2 + 0.8 * share);
    }

    void addPatches(const Pixels& whole) const
    {
        const QImage image(whole.bytes.data(), whole.width, whole.height, qsizetype{3} * whole.width,
                           QImage::Format_RGB888);
        for (int patch = 0; patch < grid.count(); ++patch) {
            QImage part =
                image.copy(patch % grid.across * grid.side, patch / grid.across * grid.side, grid.side, grid.side)
                    .convertToFormat(QImage::Format_RGB32);
            for (int y = 0; y < grid.side && !numbered && !weights.empty(); ++y)
                for (int x = 0; x < grid.side; ++x)
                    part.setPixelColor(x, y, dimmed(part.pixelColor(x, y), weights[first + patch] / largest));
            const std::string key = fmt::format("patch/{}", patch);
            const QRectF cell = cellOf(patch);
            picture.image(key, cell, part, numbered ? Mark::Shape::Grid : Mark::Shape::Photo).target =
                patchTarget(moment, first + patch);
            if (numbered)
                addNumber(key, cell, first + patch);
        }
    }

    void addNumber(const std::string& key, const QRectF& cell, int column) const
    {
        picture.box(key + "/edge", cell, noColour, style.muted);
        if (weights.empty())
            return;
        const QColor fill = style.weightColour(moment.view.colours, weights[column]);
        const QSizeF size = QSizeF(2.8 * pixels, 1.4 * pixels).boundedTo(cell.size());
        picture
            .whole(key + "/weight", {cell.center() - QPointF(size.width(), size.height()) / 2, size},
                   displayNumber(weights[column], 2), pixels, inkOn(fill))
            .fill = fill;
    }
};

Picture patchedPicture(const DrawingStyle& style, const Moment& moment, const QSizeF& size,
                       const std::function<std::string(const std::string& patch)>& title,
                       const std::vector<double>& weights)
{
    Picture picture{style};
    const PatchedPicture& patched = moment.trace->picture.value();
    const double pixels = std::max(style.legible(13), std::min(size.width() / 24, size.height() / 24));
    const QRectF room = QRectF({}, size).adjusted(0.5 * pixels, 1.7 * pixels, -0.5 * pixels, -1.7 * pixels);
    const bool classed = moment.site().numbers.cols() > patched.grid.count();
    const double margin = classed ? 3.6 * pixels : 0;
    const QSizeF fitted =
        QSizeF(patched.grid.across, patched.grid.down).scaled(room.size() - QSizeF(margin, 0), Qt::KeepAspectRatio);
    const QRectF frame(room.center() - QPointF(fitted.width() - margin, fitted.height()) / 2, fitted);
    const PatchDrawing drawing{picture, moment, frame, pixels, weights};
    drawing.addPatches(patched.pixels);
    const int row = lookingRow(moment);
    const QRectF token(frame.left() - margin, frame.top(), margin - 0.4 * pixels, 1.6 * pixels);
    if (classed) {
        Mark& chip = picture.whole("class", token, displayText(moment.site().keys.shown()[0]), pixels, style.ink);
        chip.fill = style.panel;
        chip.target = patchTarget(moment, 0);
        if (!weights.empty())
            picture.text("class/weight", token.translated(0, token.height() + 2), displayNumber(weights[0], 2), pixels,
                         style.muted);
    }
    picture.box("query", row < drawing.first ? token : drawing.cellOf(row - drawing.first), noColour, style.highlighter)
        .pen = std::max(3.0, pixels / 5);
    const std::string looker =
        row < drawing.first ? say("the class token") : say("patch {patch}", moment.site().queries.shown()[row]);
    picture.whole("title", {room.left(), frame.top() - 1.6 * pixels, room.width(), 1.4 * pixels},
                  displayText(weights.empty() ? say("{patches} patches of {side} × {side} pixels", patched.grid.count(),
                                                    patched.grid.side)
                                              : title(looker)),
                  pixels, style.ink, Qt::AlignHCenter, Face::Bold);
    const QRectF foot(room.left(), frame.bottom() + 0.2 * pixels, room.width(), 1.4 * pixels);
    if (drawing.numbered && !weights.empty())
        addWeightScale(picture, moment, foot, pixels / 0.8);
    else if (!weights.empty())
        addScaleBar(picture, foot, pixels, "0", scaleEnd(drawing.largest),
                    [](double share) { return PatchDrawing::dimmed(QColor(225, 225, 225), share); });
    else if (!moment.view.exported)
        picture.whole("hint", foot, qsay("Click one to see where it looks."), pixels, style.muted);
    return picture;
}

std::vector<double> rolloutOf(const Moment& moment)
{
    static const Memo<DerivedKey, std::vector<double>> memo(64);
    const int row = lookingRow(moment);
    return memo.get({moment.trace, {row, 0}}, [&] { return rollout(*moment.trace, moment.site().part, row); });
}

LabelledMatrix lookingNumbers(const Moment& moment, const std::vector<double>& weights)
{
    LabelledMatrix table{.numbers = Matrix(1, sizeOf(weights)),
                         .rows = {moment.site().queries.labels[lookingRow(moment)]},
                         .cols = moment.site().keys.labels};
    std::ranges::copy(weights, table.numbers.values().begin());
    return table;
}

} // namespace

LabelledMatrix patchesNumbers(const Moment& moment)
{
    return lookingNumbers(moment, moment.site().numbers.weightsOf(lookingRow(moment)));
}

LabelledMatrix rolloutNumbers(const Moment& moment)
{
    return lookingNumbers(moment, rolloutOf(moment));
}

Picture patchesFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    if (!moment.hasSite() || !moment.trace->picture)
        return {style};
    const int row = lookingRow(moment);
    const bool known = moment.progress()[row].weighted || moment.view.arcWord || moment.view.site > 0;
    const Site& site = moment.site();
    return patchedPicture(
        style, moment, size,
        [&](const std::string& patch) {
            return moment.isLayered()
                       ? say("Where {patch} looks: layer {layer}, head {head}", patch, site.layer + 1, site.head + 1)
                       : say("Where {patch} looks", patch);
        },
        known ? site.numbers.weightsOf(row) : std::vector<double>());
}

Picture rolloutFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    if (!moment.isLayered() || !moment.trace->picture)
        return {style};
    return patchedPicture(
        style, moment, size,
        [](const std::string& patch) { return say("Rollout for {patch}: all layers, an estimate", patch); },
        rolloutOf(moment));
}

} // namespace attnlab
