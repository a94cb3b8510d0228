#pragma once

#include "ui/figures/canvas/style.h"

// Writing systems that the bundled fonts lack. Noto's fonts draw them.

namespace attnlab {

/// Asks for the font of each script in the text that the package carries. In a browser it comes later.
void bringFontsFor(const QString& text);

/// Refuses a text that would be drawn with boxes, naming its script.
void requireGlyphs(const DrawingStyle& style, const QString& text);

/// Adds marks of direction, so that a right-to-left word moves neither its neighbours nor their signs.
QString withIsolatedWords(const QString& text);

} // namespace attnlab
