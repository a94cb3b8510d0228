#include "ui/window/scene_files.h"

#include "core/formats/scene_file.h"
#include "core/formats/weight_file.h"
#include "ui/document/models.h"
#include "ui/editors/controls.h"
#include "ui/editors/importing.h"

#include <QtWidgets>

namespace attnlab {
namespace {

constexpr const char* recentSetting = "recent";
constexpr const char* sceneFilter = "Scenes (*.json);;All files (*)";
constexpr int mostRecentFiles = 10;

} // namespace

void rememberRecentFile(const QString& path)
{
    QSettings settings;
    QStringList paths = settings.value(recentSetting).toStringList();
    paths.prepend(QFileInfo(path).absoluteFilePath());
    paths.removeDuplicates();
    settings.setValue(recentSetting, paths.mid(0, mostRecentFiles));
}

void SceneFiles::open(const std::function<Scene()>& load, const QString& path)
{
    try {
        Scene scene = load();
        if (!mayDiscard())
            return;
        QProgressDialog progress("Computing…", "Cancel", 0, 0, m_window);
        progress.setWindowModality(Qt::WindowModal);
        progress.reset(); // or it would show itself on a timer
        QElapsedTimer clock;
        clock.start();
        m_document.open(std::move(scene), path, [&] {
            if (clock.elapsed() > 400 && !progress.wasCanceled()) {
                progress.show();
                QCoreApplication::processEvents();
            }
            return !progress.wasCanceled();
        });
        if (!path.isEmpty())
            rememberRecentFile(path);
    } catch (const Error& error) {
        report("The scene was not opened.", error.what());
    } catch (const Cancelled&) {
        return;
    }
}

void SceneFiles::openPath(const QString& path)
{
    if (const QFileInfo file(path);
        file.isDir() || file.fileName() == "config.json" || path.endsWith(".safetensors", Qt::CaseInsensitive))
        open([&] { return sceneForModelFile(path, m_document.scene().setting<std::string>("text", firstSentence)); });
    else if (isWeightFile(path.toStdU16String()))
        open([&] { return importFile(m_window, m_document, path); });
    else
        open([&] { return readScene(path.toStdU16String()); }, path);
}

void SceneFiles::askAndOpen()
{
    if (const QString path = askOpenPath(
            m_window, "Open",
            QStringLiteral("Scenes, models and weights (*.safetensors %1);;All files (*)").arg(weightFilePatterns));
        !path.isEmpty())
        openPath(path);
}

bool SceneFiles::save()
{
    return m_document.path().isEmpty() ? saveAs() : saveTo(m_document.path());
}

bool SceneFiles::saveAs()
{
    const QString path = askSavePath(m_window, "Save the scene",
                                     m_document.path().isEmpty() ? "scene.json" : m_document.path(), sceneFilter);
    return !path.isEmpty() && saveTo(path);
}

bool SceneFiles::saveTo(const QString& path)
{
    try {
        m_document.save(path);
        rememberRecentFile(path);
        return true;
    } catch (const Error& error) {
        report("The scene was not saved.", error.what());
        return false;
    }
}

bool SceneFiles::mayDiscard()
{
    if (!m_document.isModified())
        return true;
    QMessageBox box(QMessageBox::NoIcon, "Attention Lab", "Save the changes to this scene?",
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box.button(QMessageBox::Discard)->setText("Discard");
    box.setDefaultButton(QMessageBox::Save);
    for (QAbstractButton* button : box.buttons())
        button->setIcon({});
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void SceneFiles::fillRecentMenu(QMenu& menu)
{
    menu.clear();
    for (const QString& path : QSettings().value(recentSetting).toStringList())
        menu.addAction(literalLabel(QDir::toNativeSeparators(path).toStdString()), m_window,
                       [this, path] { openPath(path); });
    if (menu.isEmpty())
        menu.addAction("No recent files")->setEnabled(false);
}

void SceneFiles::report(const QString& what, const QString& cause) const
{
    QMessageBox box(QMessageBox::NoIcon, "Attention Lab", what + "\n\n" + cause, QMessageBox::Ok, m_window);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Ok)->setIcon({});
    box.exec();
}

} // namespace attnlab
