#include "ui/platform/languages.h"

#include "core/base/names.h"
#include "core/files/po_file.h"
#include "core/files/text_file.h"
#include "ui/platform/places.h"

#include <QCoreApplication>
#include <QDir>
#include <QSettings>
#include <QTranslator>

#include <mutex>

namespace attnlab {
namespace {

constexpr const char* languageSetting = "language";

struct LanguageState {
    std::recursive_mutex lock;
    std::map<QString, Catalogue> catalogues; ///< none is ever dropped: another thread may be reading it
    QStringList problems;
    QString chosen = "en";
    QString inUse = "en";
    bool pinned = false;
};

LanguageState& languageState()
{
    static LanguageState state;
    return state;
}

/// The bundled ones first. A file's name is its code, perhaps with a dot and more before ".po".
QFileInfoList catalogueFiles()
{
    return QDir(":/languages").entryInfoList({"*.po"}) +
           QDir(dataFolder() + "/languages").entryInfoList({"*.po"}, QDir::Files);
}

QString codeOf(const QFileInfo& file)
{
    return file.baseName().toLower().replace('_', '-');
}

const Catalogue& catalogueOf(const QString& code)
{
    LanguageState& state = languageState();
    const std::scoped_lock locked(state.lock);
    const auto [entry, isNew] = state.catalogues.try_emplace(code);
    for (const QFileInfo& file : isNew ? catalogueFiles() : QFileInfoList())
        if (codeOf(file) == code) {
            Catalogue merged = entry->second;
            const QString path = file.filePath();
            const auto read = [&](std::string_view text) { readPoFile(text, merged); };
            const std::string cause = refusalOf([&] {
                path.startsWith(':') ? read(bundledFile(path).toStdString()) : parseFile(path.toStdU16String(), read);
            });
            if (cause.empty())
                entry->second = std::move(merged);
            else
                state.problems << qsay("A catalogue was passed over. {cause}", cause);
        }
    return entry->second;
}

void useLanguage(const QString& code)
{
    useCatalogue(&catalogueOf(code));
    const std::scoped_lock locked(languageState().lock);
    languageState().inUse = code;
    if (code == "zh" && QCoreApplication::instance() != nullptr)
        bringFont("Chinese");
}

/// The few words of Qt's own that the program shows.
class QtWords : public QTranslator {
public:
    using QTranslator::QTranslator;

    bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* source, const char* /*comment*/, int /*count*/) const override
    {
        static const std::vector<Term> words{
            term("button", "OK"),    term("button", "Cancel"),  term("button", "Close"),     term("button", "Save"),
            term("button", "Open"),  term("button", "Discard"), term("button", "Yes"),       term("button", "No"),
            term("button", "Undo"),  term("button", "Redo"),    term("button", "Cut"),       term("button", "Copy"),
            term("button", "Paste"), term("button", "Delete"),  term("button", "Select All")};
        if (std::string_view(context) == "QShortcut")
            return withKeyNames(QString(source) + "+").chopped(1);
        const int known = indexOf(words, QString(source).remove('&').toStdString(), &Term::name);
        return known < 0 || languageInUse() == "en" ? QString() : QString::fromStdString(words[known].label());
    }
};

} // namespace

std::vector<Language> languages()
{
    // The bundled ones are named here, so that a menu need not read them all.
    std::vector<Language> all{{"en", "English"}, {"de", "Deutsch"}, {"es", "Español"}, {"zh", "简体中文"}};
    for (const QFileInfo& file : catalogueFiles())
        if (const QString code = codeOf(file); !isAmong(code, all, &Language::code))
            all.push_back({code, catalogueOf(code).name.empty()
                                     ? code
                                     : QString::fromStdString(printable(catalogueOf(code).name))});
    return all;
}

QString languageOfTag(const QString& tag)
{
    const QString whole = tag.trimmed().toLower().replace('_', '-').section('.', 0, 0);
    const std::vector<Language> all = languages();
    for (const QString& code : {whole, whole.section('-', 0, 0)})
        if (isAmong(code, all, &Language::code))
            return code;
    return {};
}

QString preferredLanguage(const QStringList& systems)
{
    for (const QString& tag : QStringList(QSettings("attnlab", "attnlab").value(languageSetting).toString()) + systems)
        if (QString code = languageOfTag(tag); !code.isEmpty())
            return code;
    return "en";
}

void rememberLanguage(const QString& code)
{
    QSettings("attnlab", "attnlab").setValue(languageSetting, code);
    chooseLanguage(code);
}

void chooseLanguage(const QString& tag)
{
    const QString code = languageOfTag(tag);
    if (code.isEmpty())
        refuse("there is no language {language}; there are {list}", inQuotes(tag.toStdString()),
               listed(collect(languages(), [](const Language& each) { return each.code.toStdString(); })));
    const std::scoped_lock locked(languageState().lock);
    useLanguage(languageState().chosen = code);
}

QString chosenLanguage()
{
    const std::scoped_lock locked(languageState().lock);
    return languageState().chosen;
}

void useLessonLanguage(const std::string& tag)
{
    const QString own = tag.empty() ? "" : languageOfTag(QString::fromStdString(tag));
    if (const QString code = own.isEmpty() ? chosenLanguage() : own; code != languageInUse() && !languageState().pinned)
        useLanguage(code);
}

QString languageInUse()
{
    const std::scoped_lock locked(languageState().lock);
    return languageState().inUse;
}

void useEnglishForData()
{
    chooseLanguage("en");
    useCatalogue(nullptr); // not even as the user has reworded it
    languageState().pinned = true;
}

std::string newLessonLanguage()
{
    return chosenLanguage() == "en" ? "" : chosenLanguage().toStdString();
}

QStringList takeCatalogueProblems()
{
    const std::scoped_lock locked(languageState().lock);
    return std::exchange(languageState().problems, {});
}

std::string bundledWords(const std::string& english)
{
    const auto& translations = catalogueOf(chosenLanguage()).translations;
    const auto found = translations.find({lessonContext, english});
    return found == translations.end() || languageState().pinned ? english : found->second[0];
}

QString translationNotice()
{
    return qsay(
        "The Chinese, Spanish and German texts are model-translated, and no native speaker has checked them. To send a "
        "correction, open an issue in the project’s repository with the phrase and your wording, or send a changed "
        "catalogue: the manual’s page on languages says how.");
}

void translateQt()
{
    QCoreApplication::installTranslator(new QtWords(QCoreApplication::instance()));
    if (languageInUse() == "zh")
        bringFont("Chinese");
}

} // namespace attnlab
