#include "ui/document/examples.h"

#include "core/base/names.h"
#include "core/formats/scene_file.h"

#include <QDir>

namespace attnlab {

std::vector<std::string> exampleNames()
{
    std::vector<std::string> names;
    for (const QFileInfo& file : QDir(":/examples").entryInfoList())
        names.push_back(file.baseName().toStdString());
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name == firstExample; });
    return names;
}

Scene exampleScene(const std::string& name)
{
    const std::vector<std::string> names = exampleNames();
    QFile file(QString::fromStdString(":/examples/" + names[choiceIndex("example", name, names)] + ".json"));
    file.open(QIODevice::ReadOnly);
    return parseScene(file.readAll().toStdString());
}

Scene newScene()
{
    return {
        .inputs = {{"queries", {{}, {{1, 0.5}}}}, {"keys", {{"one", "two", "three"}, {{1.5, 0}, {0, 1.5}, {-1, -1}}}}}};
}

} // namespace attnlab
