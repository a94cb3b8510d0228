#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// One box of an open step: a stage, or a group of stages that is closed.
struct StageBox {
    QString name;
    int first = 0;
    int count = 1;
    double width = 0;
};

struct TimelinePen : Drawing {
    int position = moment.position();

    /// One box for `count` positions from `first` on.
    Mark& segment(const QRectF& rect, int first, int count) const
    {
        const bool current = position >= first && position < first + count;
        const QColor reached = current ? style.ink : style.tint(style.muted, 0.35);
        const bool ahead = position < first;
        Mark& mark = picture.box(fmt::format("{}+{}", first, count), rect, ahead ? style.paper : reached,
                                 ahead ? style.rule : reached);
        mark.ink = current ? style.paper : style.ink;
        mark.target = Target::of(Target::Kind::Position, Stretch{first, count});
        return mark;
    }

    /// Returns its width.
    double label(int index, const QRectF& rect) const
    {
        const Step& step = moment.walk().steps[index];
        const bool known = step.labelStage < 0 || Playhead{index, step.labelStage} <= moment.reached();
        const QString number = step.number > 0 ? QString::number(step.number) : QString();
        const QString word = known ? displayText(step.label) : QString();
        const bool fitsMostWords = rect.width() >= 3 * em; // or "a" would stand among numbers
        for (const QString& text : {(number + "  " + word).trimmed(), fitsMostWords ? word : number, number})
            if (!text.isEmpty() && style.textWidth(text, 0.9 * em) <= rect.width()) {
                picture.text(fmt::format("label/{}", index),
                             {rect.left(), rect.top() - 1.35 * em, rect.width(), 1.3 * em}, text, 0.9 * em, style.muted,
                             Qt::AlignLeft);
                return style.textWidth(text, 0.9 * em);
            }
        return 0;
    }

    /// The level between the word and its stages: a chip for each layer, which opens the same head there.
    void layers(const QRectF& line) const
    {
        const Site& shown = moment.site();
        std::vector<int> sites;
        for (int i = 0; i < sizeOf(moment.trace->sites); ++i)
            if (const Site& site = moment.trace->sites[i]; site.part == shown.part && site.head == shown.head)
                sites.push_back(i);
        const double caption = style.textWidth(qsay("layer"), 0.9 * em) + 0.5 * em;
        const double pitch = std::min((line.width() - caption) / sizeOf(sites), 2 * em);
        if (sites.size() < 2 || pitch < 4)
            return;
        const double left = line.right() - pitch * sizeOf(sites);
        picture.text("layers", {left - caption, line.top(), caption, line.height()}, qsay("layer"), 0.9 * em,
                     style.muted, Qt::AlignLeft);
        for (int layer = 0; layer < sizeOf(sites); ++layer) {
            const bool current = layer == shown.layer;
            const QString number = QString::number(layer + 1);
            Mark& chip = picture.text(fmt::format("layer/{}", layer),
                                      {left + layer * pitch, line.top(), pitch - 2, line.height()},
                                      style.textWidth(number, 0.85 * em) < pitch - 2 ? number : "", 0.85 * em,
                                      current ? style.paper : style.ink);
            chip.boxed(current ? style.ink : style.paper, current ? style.ink : style.rule);
            chip.target = Target::of(Target::Kind::Site, sites[layer]);
        }
    }

    double widthOf(const QString& name) const { return style.textWidth(name, em) + 1.2 * em; }

    /// With every stage named if there is room. Otherwise the other groups close, and then the other stages lose their
    /// names.
    std::vector<StageBox> boxes(const StagePlan& stages, int open, double room) const
    {
        std::vector<StageBox> all;
        const StageGroup group = stages[std::max(open, 0)].group;
        const bool grouped =
            std::ranges::any_of(stages, [](const Stage& stage) { return stage.group != StageGroup::None; });
        for (int detail = 0; detail < 3 && (detail == 0 || (grouped && 0.85 * widthOf(all) > room)); ++detail) {
            all.clear();
            for (int i = 0; i < sizeOf(stages); ++i) {
                // Of online softmax, only the tile at hand is open.
                if (const int tile = stages[i].tile;
                    tile >= 0 && tile != stages[std::max(open, 0)].tile && (detail == 0 || stages[i].group == group)) {
                    const QString name = detail == 2 ? "" : qsay("tile {number}", tile + 1);
                    if (i > 0 && stages[i - 1].tile == tile)
                        ++all.back().count;
                    else
                        all.push_back({name, i, 1, widthOf(name)});
                    continue;
                }
                const bool closed = detail > 0 && stages[i].group != group && stages[i].group != StageGroup::None;
                const QString name = detail == 2 && !closed && i != std::max(open, 0)
                                         ? ""
                                         : displayText(closed ? termOf(stages[i].group).label() : stages[i].label());
                if (closed && i > 0 && stages[i - 1].group == stages[i].group)
                    ++all.back().count;
                else
                    all.push_back({name, i, 1, name.isEmpty() ? 0.8 * em : widthOf(name) - (closed ? 0.6 * em : 0)});
            }
        }
        return all;
    }

    static double widthOf(const std::vector<StageBox>& all)
    {
        double width = 0;
        for (const StageBox& box : all)
            width += box.width;
        return width;
    }

    void openStep(const std::vector<StageBox>& all, int first, const QRectF& rect) const
    {
        const double scale = rect.width() / widthOf(all);
        double x = rect.left();
        for (const StageBox& box : all) {
            const double width = box.width * scale;
            Mark& mark =
                segment({x, rect.top(), width - (width > 6 ? 2 : 0), rect.height()}, first + box.first, box.count);
            mark.pixels =
                static_cast<int>(std::min({em, 1.15 * scale * em, (width - 4) / style.textWidth(box.name + " ", 1)}));
            mark.text = mark.pixels >= 10 ? box.name : QString();
            x += width;
        }
    }
};

/// Only the step at hand: the text itself leads to the others. Layers that are many have just their numbers.
void addMapTimeline(const TimelinePen& pen, const QRectF& rect)
{
    const StagePlan& stages = pen.moment.step().stages;
    const auto layers = static_cast<int>(std::ranges::count(stages, StageKind::Layer, &Stage::kind));
    std::vector<StageBox> boxes;
    for (int detail = 0; detail < 3 && (detail == 0 || TimelinePen::widthOf(boxes) > 1.1 * rect.width()); ++detail) {
        boxes.clear();
        for (int i = 0; const Stage& stage : stages) {
            const bool numbered = detail > 0 && stage.layer >= 0;
            const int each = numbered && detail == 2 ? 5 : 1;

            const int count = numbered ? std::min(each, layers - stage.layer) : 1;
            const QString name = !numbered    ? displayText(stage.label())
                                 : count == 1 ? QString::number(stage.layer + 1)
                                              : QStringLiteral("%1–%2").arg(stage.layer + 1).arg(stage.layer + count);
            if (!numbered || stage.layer % each == 0)
                boxes.push_back({name, i, count, numbered && each == 1 ? 1.6 * pen.em : pen.widthOf(name)});
            ++i;
        }
    }
    pen.openStep(boxes, positionOf(pen.moment.walk(), {pen.moment.view.playhead.step, 0}), rect);
}

} // namespace

Picture timelineFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size, Playhead open)
{
    Picture picture{style};
    if (!moment.hasSteps())
        return picture;
    const Walk& walk = moment.walk();
    const double em = size.height() / 4;
    const TimelinePen pen{{picture, moment, em}};
    if (moment.isOnMap()) {
        addMapTimeline(pen, {0, std::round(0.95 * em), size.width(), std::round(2.1 * em)});
        return picture;
    }
    const int openStep = std::min(open.step, sizeOf(walk.steps) - 1);
    const StagePlan& stages = walk.steps[openStep].stages;
    const int others = sizeOf(walk.steps) - 1;
    const double most = size.width() * (others == 0 ? 1 : stages[0].group == StageGroup::None ? 0.66 : 0.8);
    const std::vector<StageBox> boxes = pen.boxes(stages, std::min(open.stage, sizeOf(stages) - 1), most);
    const double openWidth = TimelinePen::widthOf(boxes);

    const double opened =
        stages[0].group != StageGroup::None
            ? most
            : std::min(std::max(openWidth, std::min(1.4 * openWidth, size.width() - others * 7 * em)), most);
    // Steps too many for a box each share one before the open step, and one after it.
    const bool folds = others > 0 && (size.width() - opened) / others < (moment.isLayered() ? 1.2 * em : 4);
    const int places = folds ? (openStep > 0 ? 1 : 0) + (openStep < others ? 1 : 0) : others;
    const double pitch = places > 0 ? std::min((size.width() - opened) / places, folds ? size.width() : 9 * em) : 0;
    const double gap = pitch > 4 ? std::min(0.8 * em, 0.16 * pitch) : 0;
    QRectF rect(0, std::round(1.6 * em), 0, std::round(1.9 * em));
    for (int index = 0, first = 1; index <= others;) {
        const bool current = index == openStep;
        const int end = current || !folds ? index + 1 : index < openStep ? openStep : others + 1;
        const int count = end == index + 1
                              ? sizeOf(walk.steps[index].stages)
                              : positionOf(walk, {end - 1, sizeOf(walk.steps[end - 1].stages)}) + 1 - first;
        rect.setWidth((current ? opened : pitch) - gap);
        const double labelWidth = end == index + 1 ? pen.label(index, rect) + em : 0;
        if (current && moment.isLayered())
            pen.layers({rect.left() + labelWidth, rect.top() - 1.45 * em, rect.width() - labelWidth, 1.25 * em});
        if (current) {
            pen.openStep(boxes, first, rect);
        } else if (const double width = rect.width() / count; width >= 7 && !folds) {
            for (int i = 0; i < count; ++i)
                pen.segment({rect.left() + i * width, rect.top(), width - 2, rect.height()}, first + i, 1);
        } else if (Mark& box = pen.segment(rect, first, count); end > index + 1) {
            const QString text = qsay("{steps} steps", end - index);
            box.pixels = static_cast<int>(0.9 * em);
            box.text = style.textWidth(text, box.pixels) < rect.width() ? text : "";
        }
        rect.translate(rect.width() + gap, 0);
        first += count;
        index = end;
    }
    return picture;
}

} // namespace attnlab
