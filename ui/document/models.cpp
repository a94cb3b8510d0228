#include "ui/document/models.h"

#include "core/files/replace_file.h"
#include "core/models/translator.h"

#include <QDir>

namespace attnlab {
namespace {

QDir userModels()
{
    return dataFolder() + "/models";
}

} // namespace

Environment programEnvironment()
{
    return {&programModels()};
}

std::string keepModel(const Translator& model, const std::string& name)
{
    const std::vector<ModelInfo> known = programModels().list();
    std::string free = name;
    for (int number = 2; isAmong(free, known, &ModelInfo::name); ++number)
        free = fmt::format("{}-{}", name, number);
    userModels().mkpath(".");
    replaceFile(userModels().filePath(QString::fromStdString(free) + ".safetensors").toStdU16String(),
                encodeSafetensors(model.parts().file(), Precision::Half));
    return free;
}

Scene sceneForModelFile(const QString& path, const std::string& text)
{
    const std::string name = QFileInfo(path).absoluteFilePath().toStdString();
    programModels().remember(name);
    return trainedScene(name, text);
}

} // namespace attnlab
