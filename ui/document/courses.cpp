#include "ui/document/courses.h"

#include "core/formats/json_node.h"

#include <QFile>

namespace attnlab {
namespace {

JsonNode coursesEntry(const std::string& key)
{
    static const Json whole = [] {
        QFile file(":/courses.json");
        file.open(QIODevice::ReadOnly);
        return parseJson(file.readAll().toStdString());
    }();
    return JsonNode(whole, "").member(key);
}

} // namespace

std::vector<Course> courses()
{
    return collect(coursesEntry("courses").items(), [](const JsonNode& node) {
        return Course{node.member("title").text(), node.member("lessons").labels()};
    });
}

std::vector<Demonstration> demonstrations()
{
    return collect(coursesEntry("demonstrations").items(), [](const JsonNode& node) {
        return Demonstration{node.member("point").text(), node.member("words").text(), node.member("lesson").text(),
                             node.member("page").text()};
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
