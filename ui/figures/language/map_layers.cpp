#include "core/base/number_text.h"
#include "ui/figures/language/language_figures.h"
#include "ui/figures/moment/block_marks.h"

namespace attnlab {
namespace {

struct MapLayers : Drawing {
    QRectF bounds;
    const ModelMap& map = moment.sheet.map.value();
    StageKind stage = mapStage(moment);
    double small = std::floor(style.legible(std::max(0.9 * em, 12.0)));
    double stream = bounds.top() + 3.3 * em; ///< its height

    void draw()
    {
        const QString first = qsay("embedding");
        const QString last = map.outputs > 0 ? qsay("logits") : qsay("result");
        const QRectF embedding(bounds.left(), stream - em, style.textWidth(first, small) + 0.8 * em, 2 * em);
        const double lastWidth = std::max(style.textWidth(last, small) + 0.8 * em, 3.9 * em);
        const QRectF logits(bounds.right() - lastWidth, embedding.top(), lastWidth, embedding.height());
        const QRectF layer(QPointF(embedding.right() + em, bounds.top() + 1.9 * em),
                           QPointF(logits.left() - 1.5 * em, bounds.bottom() - 0.6 * em));
        const int rows = map.encodes ? sizeOf(map.source) : map.row + 1;
        addEnd("embedding", embedding, first, QStringLiteral("%1 × %2").arg(rows).arg(map.width),
               stage == StageKind::Embedding, map.embeddingPosition);
        addEnd("logits", logits, last, map.outputs > 0 ? displayText(groupedDigits(map.outputs)) : QString(),
               stage == StageKind::Logits, map.logitsPosition);
        addLayerChips(topLine(bounds, 1.45 * em), layer.left());
        for (int behind = std::min(2, sizeOf(map.layerSites) - 1); behind >= 0; --behind) {
            Mark& card =
                picture.box(fmt::format("card/{}", behind), layer.translated(QPointF(0.28, 0.28) * behind * em),
                            style.paper, behind == 0 && stage == StageKind::Layer ? style.ink : style.ghost, 0.3 * em);
            card.pen = behind == 0 && stage == StageKind::Layer ? 2 : 1;
        }
        picture.arrow("stream", {embedding.right(), stream}, {logits.left(), stream}, style.ink,
                      std::max(2.0, 0.16 * em));
        addBranches(layer.adjusted(0.5 * em, 0, -0.5 * em, -0.45 * em));
    }

    static Target opening(int position) { return position < 0 ? Target() : Target::of(Target::Kind::Part, position); }

    void addEnd(const std::string& key, const QRectF& box, const QString& name, const QString& shape, bool active,
                int position) const
    {
        Mark& mark = picture.text(key, box, name, small, active ? style.paper : style.ink);
        mark.boxed(active ? style.ink : style.paper, active ? style.ink : style.ghost, 0.3 * em);
        mark.target = opening(position);
        picture.whole(key + "/shape", {box.left(), box.bottom() + 0.1 * em, box.width(), 1.3 * em}, shape, small,
                      style.muted);
    }

    /// Where they are too many to number, every fifth is.
    void addLayerChips(const QRectF& line, double start) const
    {
        const int count = sizeOf(map.layerSites);
        const double caption = style.textWidth(qsay("layer"), small) + 0.5 * em;
        if (start + caption + 1.9 * em * count > line.right())
            start = line.left();
        const double pitch = std::min((line.right() - start - caption) / count, 1.9 * em);
        picture.text("layers", {start, line.top(), caption, line.height()}, qsay("layer"), small, style.muted,
                     Qt::AlignLeft);
        const bool all = style.textWidth(QString::number(count), small) + 4 <= pitch;
        const int shown = moment.site().layer;
        const double end = start + caption + count * pitch;
        for (int layer = 0; layer < count; ++layer) {
            const QRectF chip(start + caption + layer * pitch, line.top(), pitch - 2, line.height());
            Mark& mark = picture.box(fmt::format("layer/{}", layer), chip, all ? style.paper : style.panel,
                                     all ? style.rule : noColour, 0.15 * em);
            if (layer == shown)
                mark.fill = mark.stroke = style.ink;
            mark.target = Target::of(Target::Kind::Site, map.layerSites[layer]);
        }
        for (int layer = 0; layer < count; ++layer)
            if (all || layer == shown || (layer % 5 == 4 && std::abs(layer - shown) * pitch > 1.5 * em)) {
                const double width = all ? pitch - 2 : 1.4 * em;
                Mark& number = picture.text(
                    fmt::format("layer/{}/number", layer),
                    {start + caption + (layer + 0.5) * pitch - 1 - width / 2, line.top(), width, line.height()},
                    QString::number(layer + 1), small, layer == shown ? style.paper : style.ink);
                number.boxed(layer == shown ? style.ink : noColour, noColour, 0.15 * em);
            }
        const QString hint = qsay("Click a token, a head, or a part to step through it.");
        if (!style.onSlide && !moment.view.exported && end + style.textWidth(hint, small) + em < line.right())
            picture.text("hint", {QPointF(end, line.top()), line.bottomRight()}, hint, small, style.muted,
                         Qt::AlignRight);
    }

    void addBranches(const QRectF& layer) const
    {
        const int count = sizeOf(map.branches);
        const double gap = 0.6 * em;
        const double mlp = std::clamp(0.72 * layer.width() / (count + 1), (count > 2 ? 4.4 : 5.6) * em, 9 * em);
        const double attention = (layer.width() - mlp - gap * (count - 1)) / (count - 1);
        double x = layer.left();
        for (const ModelMap::Branch& branch : map.branches) {
            const QRectF box(QPointF(x, stream + 1.6 * em),
                             QPointF(x + (branch.heads.empty() ? mlp : attention), layer.bottom()));
            x = box.right() + gap;
            addBranch(branch, box);
        }
        const QString name = qsay("residual stream");
        const double width = style.textWidth(name, small) + 2;
        if (width + 2 * em < attention)
            picture.text("stream/name", {layer.left() + 0.3 * em, layer.top(), width, stream - layer.top() - 2}, name,
                         small, style.muted, Qt::AlignLeft);
    }

    void addBranch(const ModelMap::Branch& branch, const QRectF& box) const
    {
        const std::string key = "branch/" + branch.title;
        const QColor tone =
            branch.ablated ? style.muted : style.colourOf(branch.heads.empty() ? Role::Value : Role::Weight);
        const double pen = std::max(1.2, 0.07 * em);
        const double in = box.left() + 0.5 * em;
        const double out = box.right() - 0.7 * em;
        picture.arrow(key + "/in", {in, stream}, {in, box.top()}, style.muted, pen);
        picture.arrow(key + "/out", {out, box.top()}, {out, stream + 0.6 * em}, style.muted, pen).dashed =
            branch.ablated;
        addPlusSign(picture, key + "/add", {out, stream}, em, small, false);
        // A norm stands on the way in, or after the sum.
        const QRectF beside(QPointF(in + 0.35 * em, stream + 0.3 * em), QPointF(out - 0.7 * em, box.top()));
        const QString whole = map.normFirst ? displayText(map.norm) : qsay("{norm} after", displayText(map.norm));
        const QString norm = style.textWidth(whole, small) < beside.width() ? whole : qsay("norm");
        if (style.textWidth(norm, small) < beside.width() + 0.4 * em)
            picture.text(key + "/norm",
                         beside.adjusted(map.normFirst ? 0 : -0.4 * em, 0, map.normFirst ? 0.4 * em : 0, 0), norm,
                         small, style.muted, map.normFirst ? Qt::AlignLeft : Qt::AlignRight);

        Mark& frame = picture.box(key, box, style.tint(tone, 0.05), style.tint(tone, 0.6), 0.3 * em);
        frame.dashed = branch.ablated;
        frame.target = opening(branch.position);
        const QString counted = branch.ablated ? qsay("{sublayer}: ablated", branch.title)
                                : branch.heads.empty()
                                    ? displayText(branch.title)
                                    : qsay(plural("{sublayer}: {count} head", "{sublayer}: {count} heads"),
                                           branch.title, sizeOf(branch.heads));
        const QString title = style.textWidth(counted, small) < box.width() ? counted : displayText(branch.title);
        // Where even the name is too long, "cross-attention" becomes "cross".
        const bool fits = style.textWidth(title, style.leastWhole()) < box.width();
        picture.whole(key + "/title", topLine(box, 1.5 * em), fits ? title : title.section('-', 0, 0), small, tone);
        const QRectF inside = box.adjusted(0.3 * em, 1.5 * em, -0.3 * em, -0.3 * em);
        branch.heads.empty() ? addWidths(inside, tone) : addHeads(branch.heads, inside);
    }

    /// The MLP widens each vector, and narrows it again.
    void addWidths(const QRectF& area, const QColor& tone) const
    {
        for (int i = 0; const int width : {map.width, map.hiddenWidth, map.width}) {
            const QString number = QString::number(width);
            const double wide = std::max(area.width() * width / std::max(map.width, map.hiddenWidth),
                                         style.textWidth(number, small) + 0.5 * em);
            const double pitch = area.height() / 3;
            Mark& bar = picture.text(fmt::format("mlp/{}", i),
                                     {area.center().x() - wide / 2, area.top() + i * pitch, wide, pitch - 0.2 * em},
                                     number, small, style.ink);
            bar.boxed(style.tint(tone, 0.2), noColour, 0.15 * em);
            ++i;
        }
    }

    /// Each has a bar for each key, up to a weight of 1.
    void addHeads(const std::vector<ModelMap::Head>& heads, const QRectF& area) const
    {
        const int count = sizeOf(heads);
        int rows = 1;
        while (rows < count && area.width() / std::ceil(1.0 * count / rows) < 0.9 * area.height() / rows)
            ++rows;
        const int columns = (count + rows - 1) / rows;
        const QSizeF pitch(area.width() / columns, area.height() / rows);
        for (int i = 0; i < count; ++i) {
            const ModelMap::Head& head = heads[i];
            const int line = i / columns;
            const QRectF cell =
                QRectF(area.topLeft() + QPointF(i % columns * pitch.width(), line * pitch.height()), pitch)
                    .adjusted(1.5, 1.5, -1.5, -1.5);
            const bool shown = head.site == moment.view.site;
            const std::string key = fmt::format("head/{}/{}", moment.trace->sites[head.site].part, i);
            Mark& frame = picture.box(key, cell, style.paper, shown ? style.ink : style.rule);
            frame.pen = shown ? std::max(2.0, 0.12 * em) : 1;
            frame.dashed = head.ablated;
            frame.target = Target::of(Target::Kind::Site, head.site);
            // The number stands above the bars, or beside them in a flat cell.
            const double pixels = style.legible(0.75 * em);
            const QString number = QString::number(i + 1);
            const double numberWidth = style.textWidth(QString::number(count), pixels) + 6;
            const bool beside = cell.height() < 3 * pixels && cell.width() > 2.5 * numberWidth;
            const bool numbered = cell.height() > (beside ? 1.1 : 2) * pixels && cell.width() > numberWidth;
            const QRectF plot =
                cell.adjusted(numbered && beside ? numberWidth : 3, numbered && !beside ? 1.2 * pixels : 3, -3, -2);
            const double step = plot.width() / std::max(sizeOf(head.weights), 4);
            for (int j = 0; j < sizeOf(head.weights) && !moment.view.asking; ++j)
                if (const double height = head.weights[j] * plot.height(); height >= 0.5)
                    picture.box(fmt::format("{}/{}", key, j),
                                {plot.left() + j * step, plot.bottom() - height, std::max(0.8 * step, 2.0), height},
                                head.ablated ? style.ghost : style.colourOf(Role::Weight));
            if (numbered)
                picture.text(key + "/number",
                             {cell.topLeft(), QSizeF(beside ? numberWidth : cell.width(), 1.2 * pixels)}, number,
                             pixels, shown ? style.ink : style.muted);
        }
    }
};

} // namespace

void addMapLayers(Picture& picture, const Moment& moment, const QRectF& area, double em)
{
    MapLayers{{picture, moment, em}, area}.draw();
}

} // namespace attnlab
