#include "ui/figures/figures.h"

namespace attnlab {
namespace {

struct TimelinePen {
    Picture& picture;
    const Moment& moment;
    double em;
    int position; ///< of the playhead
    const DrawingStyle& style = picture.style;

    /// One box for `count` positions from `first` on.
    Mark& segment(const QRectF& rect, int first, int count) const
    {
        const bool current = position >= first && position < first + count;
        const bool past = position >= first + count;
        const QColor pastColour = mixed(style.paper, style.muted, 0.35);
        Mark& mark = picture.box(fmt::format("{}+{}", first, count), rect,
                                 current ? style.ink
                                 : past  ? pastColour
                                         : style.paper,
                                 current ? style.ink
                                 : past  ? pastColour
                                         : style.rule);
        mark.ink = current ? style.paper : style.ink;
        mark.target = {Target::Kind::Position, {{}, first, count}};
        return mark;
    }

    void label(int index, const QRectF& rect) const
    {
        const Step& step = moment.walk().steps[index];
        const bool known = step.labelStage < 0 || Playhead{index, step.labelStage} <= moment.reached();
        const QString number = step.number > 0 ? QString::number(step.number) : QString();
        const QString word = known ? displayText(step.label) : QString();
        for (const QString& text : {(number + "  " + word).trimmed(), word, number})
            if (!text.isEmpty() && style.textWidth(text, 0.9 * em) <= rect.width()) {
                picture.text(fmt::format("label/{}", index),
                             {rect.left(), rect.top() - 1.35 * em, rect.width(), 1.3 * em}, text, 0.9 * em, style.muted,
                             Qt::AlignLeft);
                return;
            }
    }

    /// Stages are as wide as their names; many of them get none.
    void openStep(int index, int first, const QRectF& rect, double naturalWidth) const
    {
        const std::vector<std::string> stages = collect(moment.walk().steps[index].stages, &Stage::name);
        const double scale = rect.width() / naturalWidth;
        double x = rect.left();
        for (int i = 0; i < sizeOf(stages); ++i) {
            const QString name = displayText(stages[i]);
            const double width = (style.textWidth(name, em) + 1.2 * em) * scale;
            Mark& mark = segment({x, rect.top(), width - (width > 6 ? 2 : 0), rect.height()}, first + i, 1);
            mark.pixels = static_cast<int>(em * std::min(1.0, scale * 1.15));
            mark.text = mark.pixels >= 10 ? name : QString();
            x += width;
        }
    }
};

} // namespace

Picture timelineFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size, int openStep)
{
    Picture picture{style};
    if (!moment.hasSteps())
        return picture;
    const Walk& walk = moment.walk();
    const double em = size.height() / 4;
    const TimelinePen pen{picture, moment, em, positionOf(walk, moment.view.playhead)};
    openStep = std::min(openStep, sizeOf(walk.steps) - 1);
    double openWidth = 0;
    for (const std::string& name : collect(walk.steps[openStep].stages, &Stage::name))
        openWidth += style.textWidth(displayText(name), em) + 1.2 * em;

    const int others = sizeOf(walk.steps) - 1;
    const double opened = std::min(std::max(openWidth, std::min(1.4 * openWidth, size.width() - others * 7 * em)),
                                   size.width() * (others > 0 ? 0.66 : 1));
    const double pitch = others > 0 ? std::min((size.width() - opened) / others, 9 * em) : 0;
    const double gap = pitch > 4 ? std::min(0.8 * em, 0.16 * pitch) : 0;
    QRectF rect(0, std::round(1.6 * em), 0, std::round(1.9 * em));
    int first = 1;
    for (int index = 0; index <= others; ++index) {
        const int count = sizeOf(walk.steps[index].stages);
        const bool current = index == openStep;
        rect.setWidth((current ? opened : pitch) - gap);
        pen.label(index, rect);
        if (current)
            pen.openStep(index, first, rect, openWidth);
        else if (const double width = rect.width() / count; width >= 7)
            for (int i = 0; i < count; ++i)
                pen.segment({rect.left() + i * width, rect.top(), width - 2, rect.height()}, first + i, 1);
        else
            pen.segment(rect, first, count);
        rect.translate(rect.width() + gap, 0);
        first += count;
    }
    return picture;
}

} // namespace attnlab
