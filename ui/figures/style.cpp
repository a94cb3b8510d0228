#include "ui/figures/style.h"

#include "core/base/names.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QHash>
#include <QVariant>

#include <array>
#include <cmath>

namespace attnlab {
namespace {

constexpr int measuringSize = 100;

double leastPixels = 0;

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

TextFloor::TextFloor(double pixels) : m_outer(std::exchange(leastPixels, pixels)) {}

TextFloor::~TextFloor()
{
    leastPixels = m_outer;
}

double legible(double pixels)
{
    return std::max(pixels, leastPixels);
}

int textFloorOf(const QObject& widget)
{
    for (const QObject* object = &widget; object != nullptr; object = object->parent())
        if (const QVariant floor = object->property(textFloorProperty); floor.isValid())
            return floor.toInt();
    return 0;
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
    const auto linear = [](double channel) {
        return channel <= 0.04045 ? channel / 12.92 : std::pow((channel + 0.055) / 1.055, 2.4);
    };
    const double luminance =
        0.2126 * linear(background.redF()) + 0.7152 * linear(background.greenF()) + 0.0722 * linear(background.blueF());
    return luminance > 0.179 ? Qt::black : Qt::white;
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

QString displayText(const std::string& text, int mostCharacters)
{
    QString result = QString::fromStdString(printable(shortened(text, mostCharacters)));
    for (QChar& c : result)
        if (c.isSpace() || c.isNonCharacter())
            c = ' ';
    // A sentence that begins by quoting an Arabic or Hebrew word still runs from left to right.
    if (result.startsWith(u'“') && result.isRightToLeft())
        result.prepend(QChar(0x200E));
    return result;
}

} // namespace attnlab
