#include "ui/figures/canvas/picture.h"
#include "ui/figures/canvas/scripts.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

namespace attnlab {
namespace {

void paintRun(QPainter& painter, const DrawingStyle& style, QPointF baseline, const QString& text, Face face,
              int pixels, const QColor& ink)
{
    const QPaintEngine::Type engine = painter.paintEngine()->type();
    if (engine == QPaintEngine::Raster) {
        // Qt copies glyphs quickly in a translucent ink, but not at an opacity.
        const double opacity = painter.opacity();
        painter.setOpacity(1);
        painter.setPen(QColor(ink.red(), ink.green(), ink.blue(), qRound(ink.alpha() * opacity)));
        for (const QGlyphRun& run : style.shaped(text, face, pixels))
            painter.drawGlyphRun(baseline, run);
        painter.setOpacity(opacity);
    } else if (engine == QPaintEngine::SVG && face == Face::Math && !style.onWebPage) {
        // Few viewers have the maths font, and no other has its metrics.
        QPainterPath outlines;
        outlines.addText(baseline, style.font(face, pixels), text);
        painter.fillPath(outlines, ink);
    } else {
        painter.setPen(ink);
        painter.setFont(style.font(face, pixels));
        painter.drawText(baseline, text);
    }
}

double alignedLeft(const QRectF& rect, double width, Qt::Alignment align)
{
    return align.testFlag(Qt::AlignLeft)    ? rect.left()
           : align.testFlag(Qt::AlignRight) ? rect.right() - width
                                            : rect.center().x() - width / 2;
}

/// Diagonal lines that end at the rectangle's edges, because SVG output ignores clipping.
void paintHatching(QPainter& painter, const QRectF& rect, const QColor& colour)
{
    const double pitch = std::clamp(std::min(rect.width(), rect.height()) / 3, 4.0, 12.0);
    QList<QLineF> lines;
    for (int i = 1; i * pitch < rect.width() + rect.height(); ++i) {
        const double across = std::min(i * pitch, rect.width());
        const double down = std::min(i * pitch, rect.height());
        lines.append(
            {rect.topLeft() + QPointF(across, i * pitch - across), rect.topLeft() + QPointF(i * pitch - down, down)});
    }
    painter.setPen(QPen(colour, 1));
    painter.drawLines(lines);
}

void paintText(QPainter& painter, const DrawingStyle& style, const QRectF& rect, const Mark& mark)
{
    const double left = alignedLeft(rect, style.textWidth(mark.text, mark.pixels, mark.face), mark.align);
    const double baseline =
        mark.align.testFlag(Qt::AlignBaseline) ? rect.bottom() : std::round(rect.center().y() + 0.35 * mark.pixels);
    paintRun(painter, style, {left, baseline}, mark.text, mark.face, mark.pixels, mark.ink);
}

void paintFormula(QPainter& painter, const DrawingStyle& style, const Mark& mark)
{
    const auto formula = style.typeset(mark.text, mark.pixels);
    const QPointF origin(alignedLeft(mark.rect, formula->width, mark.align),
                         mark.rect.center().y() + 0.28 * mark.pixels);
    const auto inkFor = [&](Role role) {
        QColor ink = role == Role::Plain || mark.plain ? mark.ink : style.colourOf(role);
        ink.setAlpha(mark.ink.alpha());
        return ink;
    };
    for (const Formula::Run& run : formula->runs)
        paintRun(painter, style, origin + run.origin, run.text, Face::Math, run.pixels, inkFor(run.role));
    for (const Formula::Stroke& stroke : formula->strokes) {
        painter.setPen(stroke.filled ? QPen(Qt::NoPen) : QPen(inkFor(stroke.role), std::max(1.0, stroke.width)));
        painter.setBrush(inkFor(stroke.role));
        stroke.filled ? painter.drawPolygon(stroke.points.translated(origin))
                      : painter.drawPolyline(stroke.points.translated(origin));
    }
}

QPen penOf(const Mark& mark)
{
    if (mark.stroke.alpha() == 0)
        return Qt::NoPen;
    return {mark.stroke, mark.pen, mark.dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin};
}

bool isOnScreen(const QPainter& painter)
{
    return painter.device()->devType() == QInternal::Widget && !painter.transform().isScaling();
}

/// Diagonal stripes, which make dashes along any side of a box.
QBrush dashesOf(const QColor& colour, int pen)
{
    QImage tile(6 * pen, 6 * pen, QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < tile.height(); ++y)
        for (int x = 0; x < tile.width(); ++x)
            tile.setPixel(x, y, (x / pen + y / pen) % 6 < 4 ? qPremultiply(colour.rgba()) : 0);
    return tile;
}

/// On screen, a plain box is moved to whole pixels and filled without antialiasing. Qt hands a smoothed translucent
/// box to other threads, and then waits for them.
bool paintOnWholePixels(QPainter& painter, const Mark& mark)
{
    const int pen = mark.stroke.alpha() > 0 ? static_cast<int>(mark.pen) : 0;
    if (!isOnScreen(painter) || mark.radius != 0 || (mark.stroke.alpha() > 0 && pen != mark.pen) ||
        std::min(mark.rect.width(), mark.rect.height()) < 2 * pen + 4)
        return false;
    const QRect outer(mark.rect.topLeft().toPoint(), mark.rect.bottomRight().toPoint() - QPoint(1, 1));
    const QRect inner = outer.adjusted(pen, pen, -pen, -pen);
    if (mark.fill.alpha() > 0)
        painter.fillRect(inner, mark.fill);
    if (pen == 0)
        return true;
    static const Memo<std::pair<QRgb, int>, QBrush> dashes(64);
    const QBrush stroke =
        mark.dashed ? dashes.get({mark.stroke.rgba(), pen}, [&] { return dashesOf(mark.stroke, pen); }) : mark.stroke;
    for (const int y : {outer.top(), inner.bottom() + 1})
        painter.fillRect(outer.left(), y, outer.width(), pen, stroke);
    for (const int x : {outer.left(), inner.right() + 1})
        painter.fillRect(x, inner.top(), pen, inner.height(), stroke);
    return true;
}

void paintOutlineAndFill(QPainter& painter, const Mark& mark)
{
    const QRectF& rect = mark.rect;
    const double inset = mark.pen / 2;
    const bool solidCell = mark.radius == 0 && !mark.dashed && mark.fill.alpha() == 255 && mark.opacity == 1;
    if (solidCell && mark.stroke.alpha() > 0) {
        // Two fills are several times faster than a stroked path.
        painter.fillRect(rect, mark.stroke);
        painter.fillRect(rect.adjusted(mark.pen, mark.pen, -mark.pen, -mark.pen), mark.fill);
    } else if (solidCell) {
        painter.fillRect(rect, mark.fill);
    } else if (mark.fill.alpha() > 0 || mark.stroke.alpha() > 0) {
        painter.setPen(penOf(mark));
        painter.setBrush(mark.fill.alpha() > 0 ? QBrush(mark.fill) : Qt::NoBrush);
        painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), mark.radius, mark.radius);
    }
}

void paintBox(QPainter& painter, const DrawingStyle& style, const Mark& mark)
{
    const QRectF& rect = mark.rect;
    if (!paintOnWholePixels(painter, mark))
        paintOutlineAndFill(painter, mark);
    if (mark.hatched)
        paintHatching(painter, rect, style.ghost);
    if (mark.text.isEmpty())
        return;
    if (mark.face == Face::Math) {
        paintFormula(painter, style, mark);
    } else if (mark.upright) {
        painter.save();
        painter.translate(rect.bottomLeft());
        painter.rotate(-90);
        paintText(painter, style, {0, 0, rect.height(), rect.width()}, mark);
        painter.restore();
    } else {
        paintText(painter, style, rect, mark);
    }
}

void paintLine(QPainter& painter, const Mark& mark)
{
    QLineF line(mark.rect.topLeft(), mark.rect.bottomRight());
    if (line.length() < 0.5)
        return;
    if (mark.arrow) {
        const double length = std::min(line.length(), 5 + 2.6 * mark.pen);
        const QPointF along = (line.p2() - line.p1()) * (length / line.length());
        const QPointF across = QPointF(-along.y(), along.x()) * 0.45;
        painter.setPen(Qt::NoPen);
        painter.setBrush(mark.stroke);
        painter.drawPolygon(QPolygonF({line.p2(), line.p2() - along + across, line.p2() - along - across}));
        line.setP2(line.p2() - along * 0.9);
    }
    painter.setPen(penOf(mark));
    painter.drawLine(line);
}

void paintPath(QPainter& painter, const Mark& mark)
{
    painter.setPen(penOf(mark));
    painter.setBrush(mark.fill);
    if (mark.fill.alpha() > 0)
        painter.drawPolygon(mark.points);
    else
        painter.drawPolyline(mark.points);
}

void paintStrip(QPainter& painter, const DrawingStyle& style, const Mark& mark)
{
    const QRectF& rect = mark.rect;
    const double pitch = (mark.upright ? rect.height() : rect.width()) / sizeOf(mark.colours);
    painter.setRenderHint(QPainter::Antialiasing, false);
    if ((isOnScreen(painter) || style.onWebPage) && !mark.upright) { // one call in place of hundreds
        // It is widened here, since Qt's scaling rounds differently in each part that is painted again.
        QImage line(style.onWebPage ? sizeOf(mark.colours) : rect.toRect().width(), 1, QImage::Format_RGB32);
        for (int x = 0; x < line.width(); ++x)
            line.setPixel(x, 0, mark.colours[(2 * x + 1) * mark.colours.size() / (2 * line.width())].rgb());
        painter.drawImage(rect.toRect(), line);
    } else {
        for (int i = 0; i < sizeOf(mark.colours); ++i)
            painter.fillRect(mark.upright
                                 ? QRectF(rect.left(), rect.top() + i * pitch, rect.width(), pitch + 0.5) & rect
                                 : QRectF(rect.left() + i * pitch, rect.top(), pitch, rect.height()),
                             mark.colours[i]);
    }
    painter.setPen(penOf(mark));
    painter.setBrush(Qt::NoBrush);
    if (!paintOnWholePixels(painter, mark))
        painter.drawRect(rect);
    painter.setRenderHint(QPainter::Antialiasing);
}

void paintCells(QPainter& painter, const DrawingStyle& style, const Mark& mark)
{
    const QSizeF size(mark.rect.width() / sizeOf(mark.colours), mark.rect.height());
    // Large cells are parted by paper; small ones overlap slightly, or viewers show seams.
    const auto cell = [&](int i) {
        const QRectF whole(mark.rect.topLeft() + QPointF(i * size.width(), 0), size);
        return std::min(size.width(), size.height()) >= 12 ? partedCell(whole) : whole.adjusted(0, 0, 0.3, 0.3);
    };
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (int i = 0; i < sizeOf(mark.colours); ++i)
        painter.fillRect(cell(i), mark.colours[i]);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int i = 0; i < sizeOf(mark.blocked); ++i)
        if (mark.blocked[i])
            paintHatching(painter, cell(i), style.ghost);
}

void paintGrid(QPainter& painter, const DrawingStyle& style, const Mark& mark)
{
    const QImage& image = mark.image;
    const QSizeF cell(mark.rect.width() / image.width(), mark.rect.height() / image.height());
    painter.setRenderHint(QPainter::Antialiasing, false);
    const bool raster = painter.paintEngine()->type() == QPaintEngine::Raster;
    const double zoom = painter.deviceTransform().m11() * std::min(cell.width(), cell.height());
    if (mark.shape != Mark::Shape::Grid || style.onWebPage || raster) {
        const bool photo = mark.shape == Mark::Shape::Photo;
        painter.setRenderHint(QPainter::SmoothPixmapTransform, photo || (mark.shape == Mark::Shape::Grid && zoom < 1));
        // The painter's own smoothing skips pixels once it more than halves an image.
        painter.drawImage(mark.rect,
                          photo && raster && zoom < 0.5
                              ? image.scaled(image.size() * zoom, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                              : image);
    } else {
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                painter.fillRect(
                    QRectF(mark.rect.topLeft() + QPointF(x * cell.width(), y * cell.height()), cell + QSizeF(0.1, 0.1)),
                    image.pixelColor(x, y));
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

} // namespace

void paintPicture(QPainter& painter, const Picture& picture, const QRegion* within)
{
    for (const Mark& mark : picture.marks)
        if (picture.style.exported && !picture.style.onWebPage) // a browser has its own fonts
            requireGlyphs(picture.style, mark.text);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Mark& mark : picture.marks) {
        if (mark.passing || mark.opacity <= 0 ||
            (within != nullptr && !within->intersects(inkBounds(picture.style, mark).toAlignedRect())))
            continue;
        painter.setOpacity(mark.opacity);
        switch (mark.shape) {
        case Mark::Shape::Box:
            paintBox(painter, picture.style, mark);
            break;
        case Mark::Shape::Line:
            paintLine(painter, mark);
            break;
        case Mark::Shape::Path:
            paintPath(painter, mark);
            break;
        case Mark::Shape::Strip:
            paintStrip(painter, picture.style, mark);
            break;
        case Mark::Shape::Cells:
            paintCells(painter, picture.style, mark);
            break;
        case Mark::Shape::Grid:
        case Mark::Shape::Bitmap:
        case Mark::Shape::Photo:
            paintGrid(painter, picture.style, mark);
            break;
        }
    }
    painter.restore();
}

} // namespace attnlab
