#pragma once

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "ui/figures/canvas/picture.h"
#include "ui/platform/languages.h"

#include <QCoreApplication>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTranslator>

#include <set>

namespace attnlab::test {

/// "Step {step}" becomes "⟦Šţéþ {step}··⟧": a third longer, and with no ASCII letter but in its arguments.
inline QString marked(const QString& english)
{
    static const QString plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    static const QString accented = "áƀçđéƒĝĥíĵķĺɱñóþʠŕšţúṽŵẋýžÁƁÇĐÉƑĜĤÍĴĶĹṀÑÓÞǪŔŠŢÚṼŴẊÝŽ";
    QString text;
    bool inArgument = false;
    for (const QChar c : english) {
        inArgument = c == '{' || (inArgument && c != '}');
        text += inArgument || !plain.contains(c) ? c : accented[plain.indexOf(c)];
    }
    return "⟦" + text + QString(english.size() / 3, u'·') + "⟧";
}

/// While it lasts, every phrase of the template is marked, and so are Qt's own, for which Qt has catalogues.
/// A phrase that is not in the template stays English.
class PseudoLanguage : public QTranslator {
public:
    PseudoLanguage()
    {
        QFile file(ATTNLAB_SOURCE_DIR "/resources/languages/attnlab.pot");
        if (!file.open(QFile::ReadOnly))
            throw std::runtime_error("there is no template");
        for (const QString& entry : QString(file.readAll()).split("\n\n")) {
            const QString one = field(entry, "msgid");
            const QString many = field(entry, "msgid_plural");
            m_catalogue
                .translations[Phrase{one.toStdString(), many.toStdString(), field(entry, "msgctxt").toStdString()}
                                  .key()] = {marked(one).toStdString(), marked(many).toStdString()};
        }
        useCatalogue(&m_catalogue);
        QCoreApplication::installTranslator(this);
    }
    ~PseudoLanguage() override { useCatalogue(nullptr); }

    bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* source, const char* /*comment*/, int /*count*/) const override
    {
        // Shortcuts are parsed in the language in use.
        return std::string_view(context).ends_with("Shortcut") || QString(source).startsWith("QT_") ? source
                                                                                                    : marked(source);
    }

private:
    /// gettext quotes a text as JSON does.
    static QString field(const QString& entry, const QString& name)
    {
        const QString quoted =
            QRegularExpression("^" + name + R"( (".*"(\n".*")*))", QRegularExpression::MultilineOption)
                .match(entry)
                .captured(1);
        return QJsonDocument::fromJson(("[" + QString(quoted).remove("\"\n\"") + "]").toUtf8())[0].toString();
    }

    Catalogue m_catalogue;
};

/// A real language, for as long as this lasts.
struct ChosenLanguage {
    explicit ChosenLanguage(const QString& code) { chooseLanguage(code); }
    ~ChosenLanguage()
    {
        refusalOf([] { chooseLanguage("en"); });
    }
};

/// Collects the words that came neither from the catalogue nor from the user.
class UnmarkedWords {
public:
    /// The user's own words, or a model's.
    void allow(const std::string& text)
    {
        for (const QString& word : wordsOf(QString::fromStdString(text)))
            m_own.insert(word);
    }

    void read(const QString& text)
    {
        // Symbols, keys and names, which no language changes.
        static const QRegularExpression fixed(
            R"(\b(W\w+|b[qkvo]|(gain|shift)\d|[vW]p|GRU|LayerNorm|RMSNorm|[kMGTP]B|DeepSeek|Mistral|Llama|gpt-oss|experts\[|ReLU|GELU|PNG|SVG|PDF|LaTeX|Markdown|NumPy|PowerPoint|Attention Lab|attnlab|local-[mp]|Luong|Bahdanau)\b|(Ctrl|Shift|Alt)\+\S+|\{[^}]*\}|\$\$.*|<[^>]*>|&\w+;|\w+…$)");
        for (const QString& word : wordsOf(QString(text).remove(fixed)))
            if (!m_own.contains(word))
                found.emplace(word.toStdString(), text.left(70).toStdString());
    }

    void read(const Picture& picture)
    {
        static const QRegularExpression words(R"(\\text\{((\\.|[^}])*)\})");
        for (const Mark& mark : picture.marks) {
            if (mark.face != Face::Math)
                read(mark.text);
            for (auto inFormula = words.globalMatch(mark.text); mark.face == Face::Math && inFormula.hasNext();)
                read(inFormula.next().captured(1));
        }
    }

    std::map<std::string, std::string> found; ///< each with a text that has it

private:
    static QStringList wordsOf(const QString& text)
    {
        static const QRegularExpression between(R"(\P{L}+)");
        static const QRegularExpression english("^[A-Za-z]{2,}$");
        return text.split(between).filter(english);
    }

    std::set<QString> m_own;
};

} // namespace attnlab::test
