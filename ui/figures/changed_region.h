#pragma once

#include "ui/figures/picture.h"

#include <QRegion>

// From one frame to the next most marks stay as they are, so only the rest is painted again.

namespace attnlab {

/// Holds every pixel that painting the mark can touch.
QRectF inkBounds(const DrawingStyle& style, const Mark& mark);

/// Where two pictures may look different, in whole tiles of a view of this size.
QRegion changedRegion(const Picture& before, const Picture& after, const QSize& size);

} // namespace attnlab
