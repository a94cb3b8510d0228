#include "ui/document/models.h"

#include "core/files/replace_file.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/translator.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace attnlab {
namespace {

QDir userModels()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/attnlab/models";
}

/// Qt finds the program's file only while there is an application object.
QDir programFolder()
{
    std::string name = "attnlab";
    char* argument = name.data();
    int count = 1;
    std::optional<QCoreApplication> application;
    if (QCoreApplication::instance() == nullptr)
        application.emplace(count, &argument);
    return QCoreApplication::applicationDirPath();
}

} // namespace

ModelLibrary& programModels()
{
    // Beside the program in a build, and beside its bin folder once installed.
    static ModelLibrary library(
        [] {
            const std::filesystem::path folder = programFolder().absolutePath().toStdU16String();
            return std::vector<std::filesystem::path>{folder / "share/attnlab/models",
                                                      folder.parent_path() / "share/attnlab/models",
                                                      userModels().absolutePath().toStdU16String()};
        }(),
        huggingFaceCache());
    return library;
}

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
