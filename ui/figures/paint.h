#pragma once

#include "ui/figures/picture.h"

class QPainter;

namespace attnlab {

/// With `within`, marks that lie outside that region are left out.
void paintPicture(QPainter& painter, const Picture& picture, const QRegion* within = nullptr);

} // namespace attnlab
