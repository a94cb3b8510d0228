#include "ui/figures/canvas/picture.h"

#include <unordered_map>

namespace attnlab {

QRectF inkBounds(const DrawingStyle& style, const Mark& mark)
{
    const QRectF shape = mark.points.isEmpty() ? mark.rect.normalized() : mark.points.boundingRect();
    const double pen = 4 + 2 * mark.pen; // arrowheads and mitred corners
    QSizeF text(0, 0);
    if (!mark.text.isEmpty() && mark.face == Face::Math) {
        const auto formula = style.typeset(mark.text, mark.pixels);
        text = {formula->width + mark.pixels / 2.0, 2 * formula->height()};
    } else if (!mark.text.isEmpty()) {
        text = {style.textWidth(mark.text, mark.pixels, mark.face) + mark.pixels / 2.0, 1.6 * mark.pixels};
    }
    const QSizeF over = ((mark.upright ? text.transposed() : text) - shape.size()).expandedTo({0, 0});
    const double across = pen + over.width() + mark.pixels / 4.0;
    const double down = pen + over.height() / (mark.upright ? 1 : 2);
    return shape.adjusted(-across, -down, across, down);
}

QRegion changedRegion(const Picture& before, const Picture& after, const QSize& size)
{
    constexpr int repaintTile = 64; // a region of many small rectangles would make every fill slow
    QRegion region;
    const auto add = [&](const Mark& mark) {
        const QRect ink = inkBounds(after.style, mark).intersected(QRectF({}, size)).toAlignedRect();
        if (mark.passing || ink.isEmpty())
            return;
        const auto start = [](int pixel) { return pixel / repaintTile * repaintTile; };
        region += QRect(QPoint(start(ink.left()), start(ink.top())),
                        QPoint(start(ink.right()) + repaintTile - 1, start(ink.bottom()) + repaintTile - 1));
    };
    std::unordered_multimap<std::string_view, const Mark*> unmatched;
    for (const Mark& mark : before.marks)
        unmatched.emplace(mark.key, &mark);
    for (const Mark& mark : after.marks) {
        if (const auto twin = unmatched.find(mark.key); twin != unmatched.end() && *twin->second == mark)
            unmatched.erase(twin);
        else
            add(mark);
    }
    for (const auto& entry : unmatched)
        add(*entry.second);
    return region;
}

} // namespace attnlab
