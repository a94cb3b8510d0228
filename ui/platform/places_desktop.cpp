#include "core/models/pretrained/model_folder.h"
#include "ui/platform/places.h"

#include <QCoreApplication>
#include <QFontDatabase>
#include <QStandardPaths>

namespace attnlab {
namespace {

/// Qt finds the program's file only while there is an application object.
std::filesystem::path programFolder()
{
    std::string name = "attnlab";
    char* argument = name.data();
    int count = 1;
    std::optional<QCoreApplication> application;
    if (QCoreApplication::instance() == nullptr)
        application.emplace(count, &argument);
    return QCoreApplication::applicationDirPath().toStdU16String();
}

/// Beside the program in a build and on Windows, and beside its bin folder once installed.
std::vector<std::filesystem::path> modelFolders()
{
    const std::filesystem::path folder = programFolder();
    return {folder / "share/attnlab/models", folder.parent_path() / "share/attnlab/models",
            userModelsFolder().toStdU16String()};
}

} // namespace

bool inBrowser()
{
    return false;
}

bool isEmbedded()
{
    return false;
}

void startAgain()
{
    QCoreApplication::exit(startAgainStatus);
}

QString pageAddress()
{
    return {};
}

QString dataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/attnlab";
}

void bringFont(const QString& script)
{
    if (const QString file = QCoreApplication::applicationDirPath() + "/share/attnlab/fonts/" + script + ".ttf";
        QFile::exists(file))
        QFontDatabase::addApplicationFont(file);
}

ModelLibrary& programModels()
{
    static ModelLibrary library(modelFolders(), huggingFaceCache());
    return library;
}

} // namespace attnlab
