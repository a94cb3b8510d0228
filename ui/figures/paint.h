#pragma once

#include "ui/figures/picture.h"

class QPainter;

namespace attnlab {

/// With `within`, marks that lie outside that region are left out.
void paintPicture(QPainter& painter, const Picture& picture, const QRegion* within = nullptr);

/// Diagonal lines that end at the rectangle's edges, because SVG output ignores clipping.
void paintHatching(QPainter& painter, const QRectF& rect, const QColor& colour);

/// One line of text, centred vertically.
void paintText(QPainter& painter, const QRectF& rect, const QString& text, int pixels, const QColor& ink,
               Qt::Alignment align = Qt::AlignHCenter, Face face = Face::Sans);

} // namespace attnlab
