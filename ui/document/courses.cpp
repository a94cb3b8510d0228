#include "ui/document/courses.h"

#include "core/formats/json_node.h"
#include "ui/platform/languages.h"
#include "ui/platform/places.h"

namespace attnlab {
namespace {

JsonNode coursesEntry(const std::string& key)
{
    static const Json whole = parseJson(bundledFile(":/courses.json").toStdString());
    return JsonNode(whole, "").member(key);
}

} // namespace

std::vector<Course> courses()
{
    return collect(coursesEntry("courses").items(), [](const JsonNode& node) {
        Course course{node.member("name").text(),
                      bundledWords(node.member("title").text()),
                      {},
                      bundledWords(node.member("audience").text()),
                      node.member("hours").integer(),
                      node.find("follows") ? node.member("follows").text() : ""};
        const JsonNode lessons = node.member("lessons");
        for (const auto& item : lessons.value().items())
            course.terms[course.lessons.emplace_back(item.key())] = lessons.member(item.key()).labels();
        return course;
    });
}

std::string Course::summary() const
{
    return audience + " " + say(plural("It takes about {count} hour.", "It takes about {count} hours."), hours);
}

std::vector<GlossaryEntry> glossary()
{
    std::vector<GlossaryEntry> entries;
    const JsonNode all = coursesEntry("glossary");
    for (const auto& item : all.value().items())
        entries.push_back({item.key(), bundledWords(item.key()), bundledWords(item.value().get<std::string>())});
    return entries;
}

std::vector<Demonstration> demonstrations()
{
    return collect(coursesEntry("demonstrations").items(), [](const JsonNode& node) {
        return Demonstration{bundledWords(node.member("point").text()), node.member("words").text(),
                             node.member("lesson").text(), bundledWords(node.member("page").text())};
    });
}

QString wordsForCommand(const QString& name)
{
    QStringList words;
    const JsonNode entries = coursesEntry("words_for_commands");
    for (const auto& item : entries.value().items())
        if ((" " + name).contains(" " + QString::fromStdString(item.key()), Qt::CaseInsensitive))
            words << QString::fromStdString(item.value().get<std::string>());
    return words.join(' ');
}

} // namespace attnlab
