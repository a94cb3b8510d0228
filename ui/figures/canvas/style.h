#pragma once

#include "ui/figures/canvas/formula.h"
#include "ui/figures/canvas/memo.h"
#include "ui/platform/phrases.h"

#include <QColor>
#include <QFont>
#include <QGlyphRun>

#include <array>

namespace attnlab {

struct WeightScale;

enum class Theme { Light, Dark, HighContrast, Grey };
/// In the order of Theme.
inline const std::vector<Term> themeTerms{term("theme", "light"), term("theme", "dark"), term("theme", "high-contrast"),
                                          term("theme", "greyscale")};

enum class ColourMap { Cividis, Viridis, Grey };
/// In the order of ColourMap.
inline const std::vector<Term> colourMapTerms{term("colours", "cividis"), term("colours", "viridis"),
                                              term("colours", "grey")};

constexpr QColor noColour(0, 0, 0, 0);

/// From `a` at 0 to `b` at 1.
QColor mixed(const QColor& a, const QColor& b, double amount);
/// Black or white, whichever reads better on the background: at least 4.5 to 1.
QColor inkOn(const QColor& background);

enum class Face { Sans, Bold, Math, Italic, BoldItalic, Mono };
constexpr int faceCount = 6;

/// A font for each face, and what has been set in them. They are sized in pixels, so exports match the screen.
struct Fonts {
    using Key = std::pair<QString, int>;

    std::array<QFont, faceCount> faces;
    Memo<Key, double> widths{20000};
    Memo<Key, QList<QGlyphRun>> shapes{8000};
    Memo<Key, std::shared_ptr<const Formula>> formulas{2000};

    /// For when another font has come.
    void forget() const
    {
        widths.clear();
        shapes.clear();
        formulas.clear();
    }
};

/// The drawing context: all that a figure knows of where it is going. It is a plain value, for use on any thread.
struct DrawingStyle {
    DrawingStyle() : DrawingStyle(Theme::Light) {}
    explicit DrawingStyle(Theme chosen, double leastPixels = 0);

    Theme theme;
    double floor; ///< no text is set smaller; 0 outside slides
    const Fonts* fonts;
    double density = 1;     ///< the device's pixels to one of the figure's
    bool vectors = false;   ///< the device keeps shapes, as SVG and PDF do
    bool onWebPage = false; ///< which brings the maths font, and takes long rows of colours as images
    bool exported = false;  ///< a text that no font can draw is refused
    bool onSlide = false;   ///< which has its own heading and caption, so a figure leaves out its own and its hints
    double wordShare = 0.6; ///< of the floor: an axis's words may be that small, so that all of them are there
    QColor ink, muted, ghost, rule, panel, paper, warning, highlighter;

    bool operator==(const DrawingStyle&) const = default;

    QColor colourOf(Role role) const;
    /// From the paper at 0 to the colour at 1.
    QColor tint(const QColor& colour, double amount) const { return mixed(paper, colour, amount); }
    /// On a fixed scale from 0 to 1.
    QColor weightColour(ColourMap map, double weight) const;
    /// NaN and the infinities get tones of the warning colour, which no colour map has.
    QColor weightColour(ColourMap map, const WeightScale& scale, double weight) const;
    /// On a diverging scale from −1 to 1.
    QColor scoreColour(double fraction) const;

    /// A type size raised to the floor.
    double legible(double pixels) const { return std::max(pixels, floor); }
    /// Where an axis's words would be smaller, it counts positions instead.
    int leastWord() const { return std::max(10, static_cast<int>(wordShare * floor)); }
    /// Text that would be cut short shrinks to this first.
    int leastWhole() const { return std::max(10, static_cast<int>(0.6 * floor)); }
    QFont font(Face face, int pixels) const;
    double textWidth(const QString& text, double pixels, Face face = Face::Sans) const;
    /// That of the widest of a user's words; 0 if there are none.
    double widest(const std::vector<std::string>& words, double pixels, Face face = Face::Sans) const;
    /// Shaping costs more than drawing, and an animation draws the same texts on every frame.
    QList<QGlyphRun> shaped(const QString& text, Face face, int pixels) const;
    QString elided(const QString& text, double width, int pixels, Face face = Face::Sans) const;
    /// Lines of at most `width`, broken at spaces, or within a longer word where its script allows.
    QStringList wrapped(const QString& text, double width, double pixels) const;
    /// The result of parseFormula, which is remembered.
    std::shared_ptr<const Formula> typeset(const QString& tex, int pixels) const;
    /// A formula's width, in units of the font size.
    double formulaEms(const std::string& tex) const;
};

constexpr int mostLineCharacters = 400;
/// A user's text on one line, without the control characters that would break an SVG file.
QString displayText(const std::string& text, int mostCharacters = mostLineCharacters);
QString displayNumber(double value, int decimals);

} // namespace attnlab
