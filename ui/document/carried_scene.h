#pragma once

#include "core/lesson/lesson.h"

#include <QImage>

// A picture can carry the scene and the playhead that it shows, as a lesson of one page in Base64.

namespace attnlab {

/// Refuses a scene that is too large for a picture.
std::string carriedText(const Page& view);

/// These add nothing if the text is empty.
void carryInPng(QImage& image, const std::string& text);
void carryInSvg(QByteArray& svg, const std::string& text);

/// From a PNG or an SVG file. Refuses one that carries no scene.
Page carriedView(const QByteArray& bytes, bool svg);

} // namespace attnlab
