#pragma once

#include "core/trace/sheet.h"
#include "ui/figures/colour_map.h"
#include "ui/figures/memo.h"

#include <QFont>
#include <QGlyphRun>

#include <array>

namespace attnlab {

struct Formula;
struct WeightScale;

enum class Theme { Light, Dark, HighContrast, Grey };
/// In the order of Theme.
const std::vector<std::string>& themeNames();

enum class Face { Sans, Bold, Math };

/// A font for each face, and what has been set in them. They are sized in pixels, so exports match the screen.
struct Fonts {
    using Key = std::pair<QString, int>;

    std::array<QFont, 3> faces;
    Memo<Key, double> widths{20000};
    Memo<Key, QList<QGlyphRun>> shapes{8000};
    Memo<Key, std::shared_ptr<const Formula>> formulas{2000};
};

/// The drawing context: all that a figure knows of where it is going. It is a plain value, for use on any thread.
struct DrawingStyle {
    DrawingStyle() : DrawingStyle(Theme::Light) {}
    explicit DrawingStyle(Theme chosen, double leastPixels = 0);

    Theme theme;
    double floor; ///< no text is set smaller; 0 outside slides
    const Fonts* fonts;
    double density = 1;   ///< the device's pixels to one of the figure's
    bool vectors = false; ///< the device keeps shapes, as SVG and PDF do
    QColor ink, muted, ghost, rule, panel, paper, warning, highlighter;

    bool operator==(const DrawingStyle&) const = default;

    QColor colourOf(Role role) const;
    /// On a fixed scale from 0 to 1.
    QColor weightColour(ColourMap map, double weight) const;
    /// NaN and the infinities get tones of the warning colour, which no colour map has.
    QColor weightColour(ColourMap map, const WeightScale& scale, double weight) const;
    /// On a diverging scale from −1 to 1.
    QColor scoreColour(double fraction) const;

    /// A type size raised to the floor.
    double legible(double pixels) const { return std::max(pixels, floor); }
    QFont font(Face face, int pixels) const;
    double textWidth(const QString& text, double pixels, Face face = Face::Sans) const;
    QString elided(const QString& text, double width, int pixels, Face face = Face::Sans) const;
    /// Lines of at most `width`, broken at spaces.
    QStringList wrapped(const QString& text, double width, double pixels) const;
    /// Sets the part of TeX that core/trace/working.h describes.
    std::shared_ptr<const Formula> typeset(const QString& tex, int pixels) const;
    /// A formula's width, in units of the font size.
    double formulaEms(const std::string& tex) const;
};

/// A user's text on one line, without the control characters that would break an SVG file.
QString displayText(const std::string& text, int mostCharacters = 400);

} // namespace attnlab
