#pragma once

#include "core/trace/sheet.h"

#include <QColor>
#include <QFont>
#include <QObject>

// The colours and fonts of every figure. Fonts are bundled and sized in pixels, so exports match the screen.

namespace attnlab {

/// These follow the theme. Figures are drawn on one thread only.
namespace colour {
extern QColor ink, muted, ghost, rule, panel, paper, warning, highlighter;
extern QColor none; ///< transparent paper
} // namespace colour

QColor colourOf(Role role);
/// From `a` at 0 to `b` at 1.
QColor mixed(const QColor& a, const QColor& b, double amount);
/// Black or white, whichever reads better on the background: at least 4.5 to 1.
QColor inkOn(const QColor& background);

/// While one of these lives, no text is set smaller than `pixels`.
class TextFloor {
public:
    explicit TextFloor(double pixels);
    ~TextFloor();
    TextFloor(const TextFloor&) = delete;
    TextFloor& operator=(const TextFloor&) = delete;

private:
    double m_outer;
};
/// A type size raised to the floor, which is 0 outside slides.
double legible(double pixels = 0);
/// The floor of a widget is this property of its nearest ancestor that has it.
constexpr const char* textFloorProperty = "textFloor";
int textFloorOf(const QObject& widget);

enum class Face { Sans, Bold, Math };
QFont fontOf(Face face, int pixels);
double textWidth(const QString& text, double pixels, Face face = Face::Sans);
QString elided(const QString& text, double width, int pixels, Face face = Face::Sans);

/// A user's text on one line, without the control characters that would break an SVG file.
QString displayText(const std::string& text, int mostCharacters = 400);

} // namespace attnlab
