#pragma once

#include "core/base/pixels.h"

#include <string>

// A picture as a scene holds it: "WIDTHxHEIGHT:", then its bytes in base64.

namespace attnlab {

constexpr int mostPixelsASide = 2048;

std::string pixelText(const Pixels& picture);
/// Refuses any other text.
Pixels pixelsFromText(const std::string& text);

} // namespace attnlab
