#pragma once

#include "core/trace/sheet.h"

#include <QColor>
#include <QFont>

// The colours and fonts of every figure. Fonts are bundled and sized in pixels, so exports match the screen.

namespace attnlab {

namespace colour {
constexpr QColor ink{0x1b, 0x21, 0x30};
constexpr QColor muted{0x5d, 0x66, 0x78};
constexpr QColor ghost{0xa4, 0xab, 0xb9};
constexpr QColor rule{0xd5, 0xd9, 0xe2};
constexpr QColor panel{0xf2, 0xf3, 0xf7};
constexpr QColor paper{0xff, 0xff, 0xff};
constexpr QColor warning{0xb4, 0x23, 0x18};
constexpr QColor highlighter{0xff, 0xc9, 0x33};
constexpr QColor none{0xff, 0xff, 0xff, 0};
} // namespace colour

QColor colourOf(Role role);
/// From `a` at 0 to `b` at 1.
QColor mixed(const QColor& a, const QColor& b, double amount);
/// Ink or paper, whichever reads better on the background.
QColor inkOn(const QColor& background);

enum class Face { Sans, Bold, Math };
QFont fontOf(Face face, int pixels);
double textWidth(const QString& text, double pixels, Face face = Face::Sans);
QString elided(const QString& text, double width, int pixels, Face face = Face::Sans);

/// A user's text on one line, without the control characters that would break an SVG file.
QString displayText(const std::string& text);

} // namespace attnlab
