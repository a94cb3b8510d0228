#include "ui/figures/canvas/style.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "ui/figures/canvas/scripts.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QTextBoundaryFinder>
#include <QTextLayout>

namespace attnlab {
namespace {

constexpr int measuringSize = 100;

struct ThemeColours {
    QRgb ink, muted, ghost, rule, panel, paper, warning, highlighter;
    QRgb query, key, value, weight, context, parameter;
};

// Ink, muted, warning and the roles have a contrast of at least 4.5 to 1 on paper.
// clang-format off
constexpr std::array<ThemeColours, 4> themeColours{{
    {0x1b2130, 0x5d6678, 0xa4abb9, 0xd5d9e2, 0xf2f3f7, 0xffffff, 0xb42318, 0xffc933,
     0x1669c1, 0xc24e14, 0x5b7d0e, 0x6b45b8, 0x0e8064, 0x4c566a},
    {0xeef1f7, 0xaab3c5, 0x6b7488, 0x3a4254, 0x232938, 0x141822, 0xff8f85, 0xc79200,
     0x6db3ff, 0xff9c66, 0xa9cf55, 0xb99cff, 0x4fd1ae, 0xaab3c5},
    {0x000000, 0x1c1c1c, 0x595959, 0x6e6e6e, 0xebebeb, 0xffffff, 0x990000, 0xf0a000,
     0x003f94, 0x8f2b00, 0x2f4d00, 0x461a99, 0x00503d, 0x1c1c1c},
    {0x000000, 0x555555, 0x9e9e9e, 0xc8c8c8, 0xf2f2f2, 0xffffff, 0x000000, 0x8a8a8a,
     0x222222, 0x444444, 0x5c5c5c, 0x333333, 0x111111, 0x555555}}};
// clang-format on

QFont bundledFont(const char* file, QFont::Weight weight = QFont::Normal)
{
    const int id = QFontDatabase::addApplicationFont(QStringLiteral(":/fonts/") + file);
    QFont font(QFontDatabase::applicationFontFamilies(id).value(0), -1, weight);
    // Unhinted text scales linearly, so one measurement serves every size.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QFont slanted(QFont font)
{
    font.setItalic(true);
    return font;
}

const Fonts& bundledFonts()
{
    static const QFont sans = bundledFont("LiberationSans-Regular.ttf");
    static const QFont bold = bundledFont("LiberationSans-Bold.ttf", QFont::Bold);
    static const Fonts fonts{{sans, bold, bundledFont("latinmodern-math.otf"), slanted(sans), slanted(bold),
                              bundledFont("LiberationMono-Regular.ttf")}};
    return fonts;
}

} // namespace

DrawingStyle::DrawingStyle(Theme chosen, double leastPixels) : theme(chosen), floor(leastPixels), fonts(&bundledFonts())
{
    const ThemeColours& of = themeColours.at(static_cast<std::size_t>(theme));
    std::tie(ink, muted, ghost, rule, panel, paper, warning, highlighter) =
        std::tie(of.ink, of.muted, of.ghost, of.rule, of.panel, of.paper, of.warning, of.highlighter);
}

QColor DrawingStyle::colourOf(Role role) const
{
    const ThemeColours& of = themeColours.at(static_cast<std::size_t>(theme));
    const std::array byRole{of.ink, of.query, of.key, of.value, of.ink, of.weight, of.context, of.parameter};
    return byRole.at(static_cast<std::size_t>(role));
}

QFont DrawingStyle::font(Face face, int pixels) const
{
    QFont sized = fonts->faces.at(static_cast<std::size_t>(face));
    sized.setPixelSize(std::max(pixels, 1));
    return sized;
}

double DrawingStyle::textWidth(const QString& text, double pixels, Face face) const
{
    const auto measure = [&] {
        bringFontsFor(text);
        return QFontMetricsF(font(face, measuringSize)).horizontalAdvance(text);
    };
    return fonts->widths.get({text, static_cast<int>(face)}, measure) * pixels / measuringSize;
}

double DrawingStyle::widest(const std::vector<std::string>& words, double pixels, Face face) const
{
    double width = 0;
    for (const std::string& word : words)
        width = std::max(width, textWidth(displayText(word), pixels, face));
    return width;
}

QList<QGlyphRun> DrawingStyle::shaped(const QString& text, Face face, int pixels) const
{
    return fonts->shapes.get({text, pixels * faceCount + static_cast<int>(face)}, [&] {
        bringFontsFor(text);
        QTextLayout layout(text, font(face, pixels));
        layout.beginLayout();
        QTextLine line = layout.createLine();
        layout.endLayout();
        line.setPosition({0, -line.ascent()});
        return layout.glyphRuns();
    });
}

QString DrawingStyle::elided(const QString& text, double width, int pixels, Face face) const
{
    if (textWidth(text, pixels, face) <= width + 1)
        return text;
    return QFontMetricsF(font(face, pixels)).elidedText(text, Qt::ElideRight, width);
}

QStringList DrawingStyle::wrapped(const QString& text, double width, double pixels) const
{
    QStringList lines;
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
        QTextBoundaryFinder breaks(QTextBoundaryFinder::Line, word);
        const bool tooLong = textWidth(word, pixels) > width; // such as a sentence in Chinese
        for (qsizetype start = 0, end = 0; start < word.size(); start = end) {
            end = tooLong ? breaks.toNextBoundary() : word.size();
            const QString part = word.mid(start, end - start);
            if (const QString more = start == 0 ? ' ' + part : part;
                !lines.isEmpty() && textWidth(lines.back() + more, pixels) <= width)
                lines.back() += more;
            else
                lines.append(part);
        }
    }
    return lines;
}

std::shared_ptr<const Formula> DrawingStyle::typeset(const QString& tex, int pixels) const
{
    return fonts->formulas.get({tex, pixels},
                               [&] { return std::make_shared<Formula>(parseFormula(*this, tex, pixels)); });
}

double DrawingStyle::formulaEms(const std::string& tex) const
{
    return typeset(QString::fromStdString(tex), measuringSize)->width / measuringSize;
}

QString displayText(const std::string& text, int mostCharacters)
{
    QString result = QString::fromStdString(printable(shortened(text, mostCharacters)));
    for (QChar& c : result)
        if (c.isSpace() || c.isNonCharacter())
            c = ' ';
    return withIsolatedWords(result);
}

QString displayNumber(double value, int decimals)
{
    return displayText(numberText(value, decimals));
}

} // namespace attnlab
