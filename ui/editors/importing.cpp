#include "ui/editors/importing.h"

#include "core/files/text_file.h"
#include "core/formats/scene_file.h"
#include "ui/editors/controls.h"
#include "ui/editors/import_dialog.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace attnlab {
namespace {

/// A scene, only if the user chose to open the numbers as weights.
std::optional<Scene> previewImport(QWidget* parent, Document& document, const std::string& name, std::string bytes,
                                   const std::string& key = {})
{
    ImportDialog dialog(name, std::move(bytes), document.scene(), key, parent->window());
    if (!within(name, [&] { return dialog.ask(); }))
        return std::nullopt;
    const Scene& imported = dialog.preview().import.scene;
    if (dialog.matrix().empty())
        return imported;
    document.edit("load a file", [&](Scene& scene) { loadInput(scene, dialog.matrix(), imported.imported); });
    return std::nullopt;
}

Scene sceneOrCancelled(std::optional<Scene> scene)
{
    if (!scene)
        throw Cancelled();
    return std::move(*scene);
}

} // namespace

Scene importFile(QWidget* parent, Document& document, const QString& path, std::string bytes)
{
    return sceneOrCancelled(
        previewImport(parent, document, QFileInfo(path).fileName().toStdString(), std::move(bytes)));
}

Scene importClipboard(QWidget* parent, Document& document)
{
    const std::string name = "the clipboard";
    std::string text = QGuiApplication::clipboard()->text().toStdString();
    if (isAttnlabJson(text))
        return within(name, [&] { return parseScene(text); });
    return sceneOrCancelled(previewImport(parent, document, name, std::move(text)));
}

void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key)
{
    const QString path = askOpenPath(parent->window(), "Load a matrix",
                                     QStringLiteral("Tables and arrays (%1);;All files (*)").arg(weightFilePatterns));
    try {
        if (!path.isEmpty())
            previewImport(parent, document, QFileInfo(path).fileName().toStdString(), readBytes(path.toStdU16String()),
                          key);
    } catch (const Error& error) {
        emit document.refused(error.what());
    }
}

} // namespace attnlab
