#include "ui/figures/canvas/picture.h"

#include "core/base/number_text.h"

#include <QtMath>

#include <unordered_map>

namespace attnlab {
namespace {

QRectF between(const QRectF& a, const QRectF& b, double t)
{
    return {a.topLeft() + (b.topLeft() - a.topLeft()) * t, a.bottomRight() + (b.bottomRight() - a.bottomRight()) * t};
}

/// What has no colour fades as `clear` does.
Mark morphed(const Mark& a, const Mark& b, double t, const QColor& clear)
{
    const auto tone = [&](const QColor& colour) { return colour == noColour ? clear : colour; };
    Mark mark = t < 0.5 ? a : b;
    mark.rect = between(a.rect, b.rect, t);
    mark.fill = mixed(tone(a.fill), tone(b.fill), t);
    mark.stroke = mixed(tone(a.stroke), tone(b.stroke), t);
    mark.ink = mixed(a.ink, b.ink, t);
    mark.pen = std::lerp(a.pen, b.pen, t);
    mark.opacity = std::lerp(a.opacity, b.opacity, t);
    if (a.points.size() == b.points.size())
        for (int i = 0; i < a.points.size(); ++i)
            mark.points[i] = a.points[i] + (b.points[i] - a.points[i]) * t;
    if (a.colours.size() == b.colours.size())
        for (std::size_t i = 0; i < a.colours.size(); ++i)
            mark.colours[i] = mixed(a.colours[i], b.colours[i], t);
    if (a.text != b.text && a.value && b.value)
        mark.text = QString::fromStdString(numberText(std::lerp(*a.value, *b.value, t), mark.decimals));
    else if (a.text != b.text)
        mark.ink.setAlphaF(static_cast<float>(std::abs(2 * t - 1)));
    return mark;
}

Mark arriving(Mark mark, double t)
{
    if (mark.entry)
        mark.rect = between(*mark.entry, mark.rect, t);
    mark.opacity *= mark.passing ? std::min(1.0, 3 * (1 - t)) * 0.85 : mark.entry ? std::min(1.0, 2.5 * t) : t;
    mark.passing = false;
    return mark;
}

} // namespace

Mark& Mark::boxed(const QColor& inside, const QColor& edge, double rounding)
{
    fill = inside;
    stroke = edge;
    radius = rounding;
    return *this;
}

Mark& Picture::box(std::string key, const QRectF& rect, const QColor& fill, const QColor& stroke, double radius)
{
    return marks.emplace_back(
        Mark{.key = std::move(key), .rect = rect, .fill = fill, .stroke = stroke, .radius = radius, .ink = style.ink});
}

Mark& Picture::text(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
                    Qt::Alignment align, Face face)
{
    return word(std::move(key), rect, text, style.legible(pixels), ink, align, face);
}

Mark& Picture::word(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
                    Qt::Alignment align, Face face)
{
    Mark& mark = box(std::move(key), rect, noColour);
    mark.pixels = static_cast<int>(pixels);
    mark.text = style.elided(text, rect.width(), mark.pixels, face);
    mark.face = face;
    mark.ink = ink;
    mark.align = align;
    return mark;
}

Mark& Picture::whole(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
                     Qt::Alignment align, Face face)
{
    int size = static_cast<int>(style.legible(pixels));
    while (size > style.leastWhole() && style.textWidth(text, size, face) > rect.width())
        --size;
    return word(std::move(key), rect, text, size, ink, align, face);
}

Mark& Picture::math(std::string key, const QRectF& rect, const std::string& tex, double pixels,
                    const std::optional<QColor>& ink, Qt::Alignment align)
{
    Mark& mark = text(std::move(key), rect, {}, pixels, ink.value_or(style.ink), align, Face::Math);
    mark.text = QString::fromStdString(tex);
    for (QChar& c : mark.text)
        c = c.category() == QChar::Other_Control ? ' ' : c;
    const auto formula = style.typeset(mark.text, mark.pixels);
    const double excess = std::max({1.0, formula->width / rect.width(), formula->height() / (1.15 * rect.height())});
    mark.pixels = std::max(1, static_cast<int>(style.legible(mark.pixels / excess)));
    return mark;
}

void Picture::mathOrGhost(std::string key, const QRectF& rect, const std::string& tex, double pixels, bool known,
                          Qt::Alignment align)
{
    math(std::move(key), rect, tex, pixels, known ? style.ink : style.ghost, align).plain = !known;
}

Mark& Picture::line(std::string key, QPointF from, QPointF to, const QColor& stroke, double pen)
{
    Mark& mark = box(std::move(key), {from, to}, noColour, stroke);
    mark.shape = Mark::Shape::Line;
    mark.pen = pen;
    return mark;
}

Mark& Picture::arrow(std::string key, QPointF from, QPointF to, const QColor& stroke, double pen)
{
    Mark& mark = line(std::move(key), from, to, stroke, pen);
    mark.arrow = true;
    mark.entry = QRectF(from, from);
    return mark;
}

Mark& Picture::path(std::string key, QPolygonF points, const QColor& fill, const QColor& stroke, double pen)
{
    Mark& mark = box(std::move(key), points.boundingRect(), fill, stroke);
    mark.shape = Mark::Shape::Path;
    mark.points = std::move(points);
    mark.pen = pen;
    return mark;
}

Mark& Picture::image(std::string key, const QRectF& rect, const QImage& image, Mark::Shape shape)
{
    Mark& mark = box(std::move(key), rect, noColour);
    mark.shape = shape;
    mark.image = image;
    return mark;
}

Mark& Picture::colourBar(std::string key, const QRectF& rect, int bands, const std::function<QColor(double)>& colourAt)
{
    Mark& mark = box(std::move(key), rect, noColour);
    mark.shape = Mark::Shape::Strip;
    for (int i = 0; i < bands; ++i)
        mark.colours.push_back(colourAt(i / (bands - 1.0)));
    return mark;
}

void Picture::place(const Picture& other, QPointF offset, const std::string& prefix)
{
    counted |= other.counted;
    for (const Mark& original : other.marks) {
        Mark& mark = marks.emplace_back(original);
        mark.key.insert(0, prefix);
        mark.rect.translate(offset);
        mark.points.translate(offset);
        if (mark.entry)
            mark.entry->translate(offset);
    }
}

const Mark* Picture::markAt(QPointF point) const
{
    const auto found = std::find_if(marks.rbegin(), marks.rend(), [&](const Mark& mark) {
        return mark.target.kind != Target::Kind::None && mark.rect.contains(point);
    });
    return found == marks.rend() ? nullptr : &*found;
}

const Mark* Picture::find(const Target& target) const
{
    const auto found = std::ranges::find(marks.rbegin(), marks.rend(), target, &Mark::target);
    return found == marks.rend() ? nullptr : &*found;
}

std::optional<QPoint> Picture::siteCellAt(QPointF point) const
{
    const Mark* mark = markAt(point);
    if (mark == nullptr || mark->target.kind != Target::Kind::SiteCells)
        return std::nullopt;
    const auto& span = mark->target.as<QRect>();
    const QPointF at = point - mark->rect.topLeft();
    const QPoint cell = span.topLeft() + QPoint(qFloor(at.x() * span.width() / mark->rect.width()),
                                                qFloor(at.y() * span.height() / mark->rect.height()));
    return span.contains(cell) ? std::optional(cell) : std::nullopt;
}

QRectF topLine(const QRectF& area, double height)
{
    return {area.topLeft(), QSizeF(area.width(), height)};
}

QRect partedCell(const QRectF& cell)
{
    return {cell.topLeft().toPoint(), cell.bottomRight().toPoint() - QPoint(2, 2)};
}

Picture blend(const Picture& earlier, const Picture& later, double t)
{
    if (t <= 0 || t >= 1)
        return t <= 0 ? earlier : later;
    std::unordered_map<std::string_view, const Mark*> leaving;
    for (const Mark& mark : earlier.marks)
        leaving[mark.key] = &mark;
    // Hundreds of numbers that fade through each other are hard to read and slow to paint, so the old ones go first.
    constexpr double gone = 0.4;
    const auto staying = std::ranges::count_if(later.marks, [&](const Mark& m) { return leaving.contains(m.key); });
    const double arrived = sizeOf(leaving) - staying > 150 ? (t - gone) / (1 - gone) : t;

    Picture picture{later.style};
    QColor clear = later.style.paper;
    clear.setAlpha(0);
    for (const Mark& mark : later.marks)
        if (const auto twin = leaving.extract(mark.key))
            picture.marks.push_back(*twin.mapped() == mark ? mark : morphed(*twin.mapped(), mark, t, clear));
        else if (arrived > 0)
            picture.marks.push_back(arriving(mark, arrived));
    for (const Mark& mark : earlier.marks)
        if (leaving.contains(mark.key) && t < gone)
            picture.marks.emplace_back(mark).opacity *= 1 - t / gone;
    return picture;
}

} // namespace attnlab
