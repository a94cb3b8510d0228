#pragma once

#include "ui/figures/canvas/style.h"
#include "ui/figures/canvas/target.h"

#include <QImage>
#include <QPolygonF>
#include <QRectF>
#include <QRegion>

#include <deque>
#include <functional>

// A figure is a function that returns a picture: a list of marks. The same picture is painted on the screen and
// into files, searched for what the mouse points at, and blended with another to animate.

class QPainter;

namespace attnlab {

struct Mark {
    enum class Shape {
        Box,
        Line,
        Path,
        Strip,  ///< colours side by side
        Cells,  ///< a row of a heatmap: the same, but parted if there is room, and hatched where blocked
        Grid,   ///< an image whose pixels are rectangles
        Bitmap, ///< an image with too many pixels for that
        Photo   ///< one that is smoothed
    };

    std::string key; ///< marks with one key are one thing in two pictures
    Shape shape = Shape::Box;
    QRectF rect; ///< a line runs from its top left to its bottom right
    QColor fill = noColour;
    QColor stroke = noColour;
    double pen = 1;
    double radius = 0;
    bool dashed = false;
    bool hatched = false;
    bool arrow = false;
    QPolygonF points;            ///< of a path
    std::vector<QColor> colours; ///< of a strip or of cells
    std::vector<bool> blocked;
    QImage image;

    QString text; ///< TeX if the face is Math
    Face face = Face::Sans;
    int pixels = 0;
    QColor ink;
    Qt::Alignment align = Qt::AlignHCenter; ///< with AlignBaseline, the text stands on the rectangle's foot
    bool upright = false;                   ///< the text reads upwards, or the strip runs downwards
    bool plain = false;                     ///< a formula drawn in the ink alone
    std::optional<double> value;            ///< the number that the text shows, which counts up when it changes
    int decimals = 0;

    double opacity = 1;
    std::optional<QRectF> entry; ///< where it comes from when it first appears
    bool passing = false;        ///< seen only on its way from `entry`
    Target target;

    /// Puts a text in a box.
    Mark& boxed(const QColor& inside, const QColor& edge = noColour, double rounding = 0);
    bool operator==(const Mark&) const = default;
};

struct Picture {
    DrawingStyle style;
    std::deque<Mark> marks;
    QRectF frame; ///< of a geometry view: the square that shows ±`extent`
    double extent = 0;
    int firstRow = 0; ///< of a view that scrolls
    bool scrolls = false;
    Qt::Orientations counted; ///< the axes that count positions, for want of room for their words

    Mark& box(std::string key, const QRectF& rect, const QColor& fill, const QColor& stroke = noColour,
              double radius = 0);
    /// Cut short with an ellipsis if it is wider than the rectangle.
    Mark& text(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
               Qt::Alignment align = Qt::AlignHCenter, Face face = Face::Sans);
    /// The same, but it may be smaller than the style's floor.
    Mark& word(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
               Qt::Alignment align = Qt::AlignHCenter, Face face = Face::Sans);
    /// Like text(), but sooner than be cut short, it shrinks.
    Mark& whole(std::string key, const QRectF& rect, const QString& text, double pixels, const QColor& ink,
                Qt::Alignment align = Qt::AlignHCenter, Face face = Face::Sans);
    /// Set smaller if it is larger than the rectangle.
    Mark& math(std::string key, const QRectF& rect, const std::string& tex, double pixels,
               const std::optional<QColor>& ink = {}, Qt::Alignment align = Qt::AlignHCenter);
    /// The same, but without its colours until its value is known.
    void mathOrGhost(std::string key, const QRectF& rect, const std::string& tex, double pixels, bool known,
                     Qt::Alignment align = Qt::AlignHCenter);
    Mark& line(std::string key, QPointF from, QPointF to, const QColor& stroke, double pen);
    Mark& arrow(std::string key, QPointF from, QPointF to, const QColor& stroke, double pen);
    Mark& path(std::string key, QPolygonF points, const QColor& fill, const QColor& stroke, double pen);

    Mark& image(std::string key, const QRectF& rect, const QImage& image, Mark::Shape shape);
    /// A strip of `bands` colours, for shares from 0 to 1.
    Mark& colourBar(std::string key, const QRectF& rect, int bands, const std::function<QColor(double)>& colourAt);

    /// Adds another picture's marks, moved by `offset` and with `prefix` before their keys.
    void place(const Picture& other, QPointF offset, const std::string& prefix = {});

    /// The topmost mark with a target at this point, or null.
    const Mark* markAt(QPointF point) const;
    /// The topmost mark with this target, or null.
    const Mark* find(const Target& target) const;
    /// The key and the query of the heatmap cell at this point.
    std::optional<QPoint> siteCellAt(QPointF point) const;
};

QRectF topLine(const QRectF& area, double height);
/// A cell on whole pixels, with one to spare before its neighbours.
QRect partedCell(const QRectF& cell);

/// The picture a fraction `t` of the way from one to the other. Marks with one key morph; others glide in or fade out.
Picture blend(const Picture& earlier, const Picture& later, double t);

/// With `within`, marks that lie outside that region are left out.
void paintPicture(QPainter& painter, const Picture& picture, const QRegion* within = nullptr);

/// Holds every pixel that painting the mark can touch.
QRectF inkBounds(const DrawingStyle& style, const Mark& mark);

/// Where two pictures may look different, in whole tiles of a view of this size.
QRegion changedRegion(const Picture& before, const Picture& after, const QSize& size);

} // namespace attnlab
