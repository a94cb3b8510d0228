#pragma once

#include "core/lesson/lesson.h"

#include <QImage>

namespace attnlab {

/// As it looks on white. Refuses one that is damaged or past the limit.
Pixels pixelsOf(const QImage& picture);
/// The same from a PNG or JPEG file, turned upright.
Pixels pixelsOf(const QByteArray& file);

/// Null if there is none. Refuses one that is damaged or past the limit.
QImage imageOf(const Illustration& picture);
/// "png" or "jpeg"
QByteArray formatOf(const Illustration& picture);
/// The data of an illustration, from a PNG, JPEG or SVG file: no larger than a slide, and without what a camera notes
/// of its place and time. A refusal names the file.
std::string illustrationData(const QString& path);

} // namespace attnlab
