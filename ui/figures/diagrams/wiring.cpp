#include "core/scene/comparison.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// Where the line from a box's centre towards `other` leaves the box.
QPointF edgeTowards(const QRectF& box, QPointF other)
{
    const QPointF way = other - box.center();
    return box.center() +
           way / std::max(std::abs(way.x()) / (box.width() / 2 + 2), std::abs(way.y()) / (box.height() / 2 + 2));
}

Picture oneWiring(const DrawingStyle& style, const Moment& moment, const QSizeF& size, const std::string& lead)
{
    Picture picture{style};
    if (!moment.sheet.diagram)
        return picture;
    const Diagram& diagram = *moment.sheet.diagram;
    const double em = std::min(size.width() / 23.5, size.height() / 11.5);
    double right = 1;
    for (const Diagram::Node& node : diagram.nodes)
        right = std::max(right, node.x);
    const double pitch = std::min((size.height() - 4.4 * em) / 2, 4.2 * em);
    const QRectF grid(2.7 * em, size.height() / 2 - pitch + 0.9 * em, size.width() - 4.6 * em, 2 * pitch);
    picture.text("title", {0, grid.top() - 2.9 * em, size.width(), 1.4 * em}, displayText(lead + diagram.title),
                 std::max(style.legible(12), 0.9 * em), style.muted);

    const auto active = [&](const Diagram::Node& node) {
        const bool reading = moment.step().row == Step::noRow; // the encoder is marked from the start
        return (reading || moment.stageNote() != nullptr) &&
               isAmong(moment.sheet.plan[std::max(moment.stage(), 0)].kind, node.stages);
    };
    std::vector<QRectF> boxes;
    for (const Diagram::Node& node : diagram.nodes) {
        QRectF& box = boxes.emplace_back(0, 0, std::max(style.formulaEms(node.tex) + 0.7, 1.9) * em, 1.8 * em);
        box.moveCenter(grid.topLeft() + QPointF(grid.width() * node.x / right, pitch * node.y));
    }
    for (const auto& [from, to] : diagram.arrows) {
        const bool lit = active(diagram.nodes[to]);
        picture.arrow(fmt::format("{}>{}", from, to), edgeTowards(boxes[from], boxes[to].center()),
                      edgeTowards(boxes[to], boxes[from].center()), lit ? style.ink : style.ghost,
                      std::max(1.2, em * (lit ? 0.09 : 0.06)));
    }
    for (int i = 0; const Diagram::Node& node : diagram.nodes) {
        const QColor tone = style.colourOf(node.role);
        Mark& mark = picture.math(fmt::format("node/{}", i), boxes[i], node.tex, em, active(node) ? style.paper : tone);
        mark.boxed(active(node) ? tone : style.tint(tone, 0.06), style.tint(tone, 0.6), 0.3 * em);
        ++i;
    }
    return picture;
}

} // namespace

Picture wiringFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    const Comparison* comparison = moment.view.comparison.get();
    if (comparison == nullptr || !comparison->isPair || !comparison->variants[0].trace || !moment.sheet.diagram)
        return oneWiring(style, moment, size, "");
    const Moment pinned = twinOf(moment, comparison->variants[0].trace);
    if (!pinned.sheet.diagram || pinned.sheet.diagram->title == moment.sheet.diagram->title)
        return oneWiring(style, moment, size, "");
    const bool beside = size.width() > 2 * size.height();
    const QSizeF half(size.width() / (beside ? 2 : 1), size.height() / (beside ? 1 : 2));
    Picture picture = oneWiring(style, pinned, half, "A. ");
    picture.place(oneWiring(style, moment, half, "B. "), beside ? QPointF(half.width(), 0) : QPointF(0, half.height()),
                  "B/");
    return picture;
}

} // namespace attnlab
