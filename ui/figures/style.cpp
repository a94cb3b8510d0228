#include "ui/figures/style.h"

#include "core/base/names.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QHash>

#include <array>
#include <cmath>

namespace attnlab {
namespace {

constexpr int measuringSize = 100;

std::array<QFont, 3> loadFonts()
{
    const auto load = [](const char* file) {
        const int id = QFontDatabase::addApplicationFont(QStringLiteral(":/fonts/") + file);
        QFont font(QFontDatabase::applicationFontFamilies(id).value(0));
        // Unhinted text scales linearly, so one measurement serves every size.
        font.setHintingPreference(QFont::PreferNoHinting);
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
        return font;
    };
    std::array fonts{load("LiberationSans-Regular.ttf"), load("LiberationSans-Bold.ttf"), load("latinmodern-math.otf")};
    fonts[1].setBold(true);
    return fonts;
}

} // namespace

QColor colourOf(Role role)
{
    switch (role) {
    case Role::Query:
        return {0x16, 0x69, 0xc1};
    case Role::Key:
        return {0xc2, 0x4e, 0x14};
    case Role::Value:
        return {0x5b, 0x7d, 0x0e};
    case Role::Weight:
        return {0x6b, 0x45, 0xb8};
    case Role::Context:
        return {0x0e, 0x80, 0x64};
    case Role::Parameter:
        return {0x4c, 0x56, 0x6a};
    case Role::Plain:
    case Role::Score:
        break;
    }
    return colour::ink;
}

QColor mixed(const QColor& a, const QColor& b, double amount)
{
    const auto channel = [amount](int from, int to) { return qRound(from + (to - from) * amount); };
    return {channel(a.red(), b.red()), channel(a.green(), b.green()), channel(a.blue(), b.blue()),
            channel(a.alpha(), b.alpha())};
}

QColor inkOn(const QColor& background)
{
    // Relative luminance. Black and white have equal contrast, 4.58 to 1, at 0.179.
    const auto linear = [](double channel) { return std::pow((channel + 0.055) / 1.055, 2.4); };
    const double luminance =
        0.2126 * linear(background.redF()) + 0.7152 * linear(background.greenF()) + 0.0722 * linear(background.blueF());
    return luminance > 0.179 ? QColor(Qt::black) : colour::paper;
}

QFont fontOf(Face face, int pixels)
{
    static const std::array<QFont, 3> fonts = loadFonts();
    QFont font = fonts.at(static_cast<std::size_t>(face));
    font.setPixelSize(std::max(pixels, 1));
    return font;
}

double textWidth(const QString& text, double pixels, Face face)
{
    static std::array<QHash<QString, double>, 3> measured;
    QHash<QString, double>& widths = measured.at(static_cast<std::size_t>(face));
    if (widths.size() > 20000)
        widths.clear();
    auto found = widths.find(text);
    if (found == widths.end())
        found = widths.insert(text, QFontMetricsF(fontOf(face, measuringSize)).horizontalAdvance(text));
    return *found * pixels / measuringSize;
}

QString elided(const QString& text, double width, int pixels, Face face)
{
    if (textWidth(text, pixels, face) <= width + 1)
        return text;
    return QFontMetricsF(fontOf(face, pixels)).elidedText(text, Qt::ElideRight, width);
}

QString displayText(const std::string& text)
{
    QString result = QString::fromStdString(shortened(text, 400));
    for (QChar& c : result)
        if (c.category() == QChar::Other_Control || c.isSpace() || c.isNonCharacter())
            c = ' ';
    return result;
}

} // namespace attnlab
