#include "ui/document/link.h"

#include "core/base/names.h"
#include "core/models/storage/model_identity.h"
#include "ui/document/examples.h"
#include "ui/platform/places.h"

#include <QRegularExpression>
#include <QUrlQuery>
#include <QtEndian>

namespace attnlab {
namespace {

constexpr QByteArray::Base64Options linkBase64 = QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals;
constexpr int addressRoom = 500; ///< characters that are left for the address before the fragment
constexpr quint32 mostLinkedBytes = 1U << 20U;

Linked unpackedScene(const QString& data, int stage)
{
    const QByteArray packed = QByteArray::fromBase64(data.toLatin1(), linkBase64);
    // qCompress puts the length first.
    const bool plausible = packed.size() > 4 && qFromBigEndian<quint32>(packed.data()) <= mostLinkedBytes;
    const QByteArray text = plausible ? qUncompress(packed) : QByteArray();
    if (text.isEmpty() || text.size() > qsizetype{mostLinkedBytes})
        refuse("it is damaged or cut short; copy the whole link, or ask for it again");
    Linked linked{.lesson = lessonFromText(text.toStdString()), .stage = stage};
    for (const Scene* scene : linked.lesson.scenes())
        if (!isModelName(scene->setting<std::string>("weights"))) // it would lead into the reader's folders
            refuse("its model is a path, and a link may only name a model");
    return linked;
}

QUrlQuery linkFields(const QString& link)
{
    // Mail breaks a long link into lines, and a sentence puts its stop after it.
    static const QRegularExpression added(R"(\s|[.,;)>\s]+$)");
    return QUrlQuery(link.left(mostLinkCharacters).section('#', 1).remove(added));
}

QString shownPageFragment(const Lecture& lecture)
{
    const Page view = lecture.currentView();
    Page page = *lecture.page();
    std::tie(page.scene, page.pinned, page.allScores, page.view) =
        std::tie(view.scene, view.pinned, view.allScores, view.view);
    for (const std::string& name : lessonNames())
        if (const int index = indexOf(bundledLesson(name).pages, page); index >= 0)
            return lessonFragment(name, index);
    return pageFragment(lecture.lesson(), page);
}

} // namespace

bool isLink(const QString& text)
{
    static const QRegularExpression start(R"(^\s*<?(https?://|attnlab:#))", QRegularExpression::CaseInsensitiveOption);
    return start.match(text.left(100)).hasMatch();
}

Linked readLink(const QString& link)
{
    return within(say("the link"), [&]() -> Linked {
        if (link.size() > mostLinkCharacters)
            refuse("it has {characters} characters, past the limit of {limit}", link.size(), mostLinkCharacters);
        const QUrlQuery fields = linkFields(link);
        const auto field = [&](const char* key) { return fields.queryItemValue(key, QUrl::FullyDecoded); };
        if (fields.hasQueryItem("scene"))
            return unpackedScene(field("scene"), field("stage").toInt());
        if (fields.hasQueryItem("example"))
            return {{{}, {{.scene = exampleScene(field("example").toStdString())}}}};
        if (!fields.hasQueryItem("lesson"))
            refuse("it has no example=, lesson= or scene= after its #");
        const std::string name = field("lesson").toStdString();
        Linked linked{.lesson = bundledLesson(name),
                      .file = OwnFile::bundled(name),
                      .course = field("course").toStdString(),
                      .stage = field("stage").toInt()};
        linked.page = fields.hasQueryItem("page") ? field("page").toInt() - 1 : 0;
        if (linked.page < 0 || linked.page >= sizeOf(linked.lesson.pages))
            refuse("the lesson has the pages 1 to {pages}, and no page {page}", linked.lesson.pages.size(),
                   inQuotes(field("page").toStdString()));
        return linked;
    });
}

QString linkLanguage(const QString& link)
{
    return linkFields(link).queryItemValue("language");
}

QString lessonFragment(const std::string& lesson, int page, const std::string& course)
{
    return QString::fromStdString(
        fmt::format("#{}lesson={}&page={}", course.empty() ? "" : "course=" + course + "&", lesson, page + 1));
}

QString pageFragment(const Lesson& lesson, const Page& page)
{
    Lesson alone{lesson.title, {page}, {}, lesson.language};
    for (Scene* scene : alone.scenes()) {
        const auto model = scene->setting<std::string>("weights");
        if (!isModelName(model) || programModels().ownModel(model))
            refuse("A link cannot carry a model of your own. Send the model’s file with the scene’s.");
    }
    const QByteArray text = QByteArray::fromStdString(lessonText(alone.published(false)));
    const QByteArray data = text.size() <= qsizetype{mostLinkedBytes} ? qCompress(text, 9).toBase64(linkBase64) : "";
    if (data.isEmpty() || data.size() > mostLinkCharacters - addressRoom)
        refuse("This scene is too large for a link, which has at most {characters} characters. Save it, and send the "
               "file.",
               mostLinkCharacters);
    return "#scene=" + data;
}

QString linkFragment(const Lecture& lecture)
{
    if (lecture.page() != nullptr)
        return shownPageFragment(lecture);
    const Page view = lecture.currentView();
    if (view == Page{.scene = view.scene, .view = view.view})
        for (const std::string& name : exampleNames())
            if (exampleScene(name) == view.scene)
                return "#example=" + QString::fromStdString(name);
    return pageFragment({}, view);
}

} // namespace attnlab
