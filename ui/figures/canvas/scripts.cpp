#include "ui/figures/canvas/scripts.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "ui/platform/places.h"

#include <QDir>
#include <QSet>

#include <mutex>

namespace attnlab {
namespace {

constexpr QChar leftToRightMark(0x200E);

/// As Noto names its fonts; empty for a script that has no name here.
QString scriptName(char32_t character)
{
    static const QHash<QChar::Script, QString> names{{QChar::Script_Arabic, "Arabic"},
                                                     {QChar::Script_Armenian, "Armenian"},
                                                     {QChar::Script_Bengali, "Bengali"},
                                                     {QChar::Script_Devanagari, "Devanagari"},
                                                     {QChar::Script_Ethiopic, "Ethiopic"},
                                                     {QChar::Script_Georgian, "Georgian"},
                                                     {QChar::Script_Gujarati, "Gujarati"},
                                                     {QChar::Script_Gurmukhi, "Gurmukhi"},
                                                     {QChar::Script_Han, "CJK"},
                                                     {QChar::Script_Hangul, "CJK"},
                                                     {QChar::Script_Hebrew, "Hebrew"},
                                                     {QChar::Script_Hiragana, "CJK"},
                                                     {QChar::Script_Kannada, "Kannada"},
                                                     {QChar::Script_Katakana, "CJK"},
                                                     {QChar::Script_Khmer, "Khmer"},
                                                     {QChar::Script_Lao, "Lao"},
                                                     {QChar::Script_Malayalam, "Malayalam"},
                                                     {QChar::Script_Myanmar, "Myanmar"},
                                                     {QChar::Script_Oriya, "Oriya"},
                                                     {QChar::Script_Sinhala, "Sinhala"},
                                                     {QChar::Script_Tamil, "Tamil"},
                                                     {QChar::Script_Telugu, "Telugu"},
                                                     {QChar::Script_Thaana, "Thaana"},
                                                     {QChar::Script_Thai, "Thai"}};
    return character >= 0x1F300 && character < 0x1FB00 ? "Emoji" : names.value(QChar::script(character));
}

bool hasBox(const DrawingStyle& style, const QString& text)
{
    return std::ranges::any_of(style.shaped(text, Face::Sans, 20),
                               [](const QGlyphRun& run) { return run.glyphIndexes().contains(0); });
}

bool isOfChineseInterface(char32_t character)
{
    static const QSet<char32_t> known = [] {
        QSet<char32_t> all;
        for (const QFileInfo& info : QDir(":/languages").entryInfoList({"zh*.po"}))
            if (QFile file(info.filePath()); file.open(QIODevice::ReadOnly))
                for (const char32_t each : QString::fromUtf8(file.readAll()).toUcs4())
                    all.insert(each);
        return all;
    }();
    return known.contains(character);
}

bool isRightToLeft(QChar c)
{
    return c.direction() == QChar::DirR || c.direction() == QChar::DirAL;
}

} // namespace

void bringFontsFor(const QString& text)
{
    static std::mutex lock;
    static QSet<QString> asked{QString()};
    for (const char32_t character : text.toUcs4())
        if (character > 0x500) {
            const std::scoped_lock locked(lock);
            // A small font has the characters of the Chinese catalogues.
            const QString script = scriptName(character);
            if (const QString name =
                    script == "CJK" && inBrowser() && isOfChineseInterface(character) ? "Chinese" : script;
                !asked.contains(name))
                bringFont(*asked.insert(name));
        }
}

void requireGlyphs(const DrawingStyle& style, const QString& text)
{
    if (std::ranges::all_of(text, [](QChar c) { return c.unicode() < 0x180; }) || !hasBox(style, text))
        return;
    for (const char32_t character : text.toUcs4())
        if (const QString name = scriptName(character); hasBox(style, QString::fromUcs4(&character, 1)))
            throw Error(name.isEmpty() ? say("no font here has the script of {text} (U+{code:04X}), so it would be "
                                             "drawn as a box. Install a font that has it",
                                             inQuotes(text.toStdString()), std::uint32_t{character})
                                       : say("no font here has the {script} script of {text} (U+{code:04X}), so it "
                                             "would be drawn as a box. Install a font that has it",
                                             name, inQuotes(text.toStdString()), std::uint32_t{character}));
}

QString withIsolatedWords(const QString& text)
{
    if (std::ranges::none_of(text, isRightToLeft))
        return text;
    // A sentence that begins by quoting an Arabic or Hebrew word still runs from left to right.
    const bool quotes = text.startsWith(u'“');
    const bool leftToRight = quotes || !text.isRightToLeft();
    QString marked = quotes ? QString(leftToRightMark) : QString();
    bool inRun = false; // of right-to-left words, with only spaces between them
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar c = text[i];
        const bool goesOn = isRightToLeft(c) || c.isMark() || c.category() == QChar::Other_Format ||
                            c.direction() == QChar::DirAN ||
                            (c == ' ' && i + 1 < text.size() && isRightToLeft(text[i + 1]));
        if (leftToRight ? inRun && !goesOn : c == u'−')
            marked += leftToRightMark;
        inRun = isRightToLeft(c) || (inRun && goesOn);
        marked += c;
    }
    return marked;
}

} // namespace attnlab
