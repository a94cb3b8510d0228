#pragma once

#include "ui/figures/canvas/picture.h"
#include "ui/figures/text/markdown.h"

namespace attnlab {

/// From one line to the next, and between paragraphs, in ems.
constexpr double flowLeading = 1.28;
constexpr double flowGap = 0.5;
/// Of each level of a list.
constexpr double flowIndent = 1.3;

/// Sets a paragraph in lines from the top of `area` down, however many it takes, and returns the room that it took.
/// The keys of its marks start with `key`.
QRectF addParagraph(Picture& picture, const std::string& key, const Paragraph& paragraph, const QRectF& area,
                    int pixels, const QColor& ink, bool centred = false);
/// One under another. Returns the bottom of the last.
double addParagraphs(Picture& picture, const std::string& key, const MarkedText& text, QRectF area, int pixels,
                     const QColor& ink);

/// The type size of a paragraph among text of this size.
int paragraphPixels(const Paragraph& paragraph, int pixels);

} // namespace attnlab
