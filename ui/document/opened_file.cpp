#include "ui/document/opened_file.h"

#include "core/files/safetensors.h"
#include "core/files/text_file.h"
#include "core/formats/import/weight_file.h"
#include "core/formats/scene_file.h"
#include "ui/document/examples.h"
#include "ui/figures/canvas/illustration.h"

#include <QDir>
#include <QFileInfo>

namespace attnlab {

namespace {

Lesson withModelsBeside(const QString& path, Lesson lesson)
{
    for (Scene* scene : lesson.scenes())
        findModelBeside(path.toStdU16String(), *scene);
    return lesson;
}

/// One of ours says so, and a pretrained one lies beside its config.json. A damaged file is refused as a model.
bool isModelFile(const QFileInfo& file)
{
    TensorHeader header;
    if (!refusalOf([&] { header = readTensorHeader(file.filePath().toStdU16String()); }).empty())
        return true;
    return header.metadata.contains("attnlab") ||
           (file.fileName().startsWith("model") && file.dir().exists("config.json"));
}

} // namespace

OpenedFile openFile(const QString& path)
{
    const QFileInfo file(path);
    const QString suffix = file.suffix().toLower();
    if (file.isDir() || (suffix == "safetensors" && isModelFile(file)))
        return ModelFile();
    std::string bytes = readBytes(path.toStdU16String());
    return within(path.toStdString(), [&]() -> OpenedFile {
        if (suffix == "jpg" || suffix == "jpeg" ||
            (suffix == "png" && !pngCarriesScene(QByteArray::fromStdString(bytes))))
            return pixelsOf(QByteArray::fromStdString(bytes));
        if (suffix == "png" || suffix == "svg")
            return withModelsBeside(path, {{}, {carriedView(QByteArray::fromStdString(bytes), suffix == "svg")}})
                .pages[0];
        if (bytes.empty())
            refuse("the file is empty");
        if (suffix == "html" || suffix == "htm") {
            Lesson lesson = withModelsBeside(path, carriedLesson(QByteArray::fromStdString(bytes)));
            if (lesson.pages.size() == 1 && lesson.pages[0].isBareScene())
                return lesson.pages[0];
            return CarriedLesson{std::move(lesson)};
        }
        if (!isAttnlabJson(bytes))
            return file.fileName() == "config.json" ? OpenedFile(ModelFile()) : WeightBytes{std::move(bytes)};
        SceneOrLesson content = sceneOrLessonFromText(utf8Text(bytes));
        if (Scene* scene = std::get_if<Scene>(&content)) {
            findModelBeside(path.toStdU16String(), *scene);
            return std::move(*scene);
        }
        return withModelsBeside(path, std::get<Lesson>(std::move(content)));
    });
}

} // namespace attnlab
