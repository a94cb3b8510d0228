#include "ui/window/scene_files.h"

#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/editors/controls.h"
#include "ui/editors/importing.h"

#include <QtWidgets>

namespace attnlab {
namespace {

constexpr const char* recentSetting = "recent";

constexpr int mostRecentFiles = 10;

int ask(QMessageBox& box, QMessageBox::StandardButton usual)
{
    box.setDefaultButton(usual);
    for (QAbstractButton* button : box.buttons())
        button->setIcon({});
    return box.exec();
}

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

void SceneFiles::openLesson(const std::function<Lesson()>& load, const QString& path)
{
    attempt("The lesson was not opened.", [&] {
        Lesson lesson = load();
        if (!mayDiscard() || !mayDiscardLesson())
            return;
        m_lecture.open(std::move(lesson), path);
        if (!path.isEmpty())
            rememberRecentFile(path);
    });
}

void SceneFiles::openPath(const QString& path)
{
    OpenedFile file;
    if (!attempt("The file was not opened.", [&] { file = openFile(path); }))
        return;
    if (Scene* scene = std::get_if<Scene>(&file))
        open([&] { return std::move(*scene); }, path);
    else if (Lesson* lesson = std::get_if<Lesson>(&file))
        openLesson([&] { return std::move(*lesson); }, path);
    else if (auto* weights = std::get_if<WeightBytes>(&file))
        open([&] { return importFile(m_window, m_document, path, std::move(weights->bytes)); });
    else if (std::holds_alternative<ModelFile>(file))
        open([&] { return sceneForModelFile(path, m_document.scene().setting<std::string>("text", firstSentence)); });
    else if (mayDiscard())
        attempt("The picture was not opened.", [&] { m_lecture.openView(std::get<Page>(file)); });
}

void SceneFiles::askAndOpen()
{
    if (const QString path = askOpenPath(
            m_window, "Open",
            QStringLiteral(
                "Scenes, lessons, models, pictures and weights (*.safetensors *.png *.svg %1);;All files (*)")
                .arg(weightFilePatterns));
        !path.isEmpty())
        openPath(path);
}

bool SceneFiles::save(bool askForPath)
{
    return m_lecture.page() != nullptr ? saveLesson(askForPath) : saveScene(askForPath);
}

bool SceneFiles::saveScene(bool askForPath)
{
    return saveWith("scene", m_document.path(), askForPath, [this](const QString& path) { m_document.save(path); });
}

bool SceneFiles::saveLesson(bool askForPath)
{
    if (m_lecture.hasLiveEdits()) {
        QMessageBox box(QMessageBox::NoIcon, "Attention Lab", "Keep the live edits on their pages?",
                        QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, m_window);
        box.button(QMessageBox::Yes)->setText("Keep them");
        box.button(QMessageBox::No)->setText("Save without them");
        const int answer = ask(box, QMessageBox::Yes);
        if (answer == QMessageBox::Cancel)
            return false;
        if (answer == QMessageBox::Yes)
            m_lecture.keepLiveEdits();
    }
    return saveWith("lesson", m_lecture.path(), askForPath, [this](const QString& path) { m_lecture.save(path); });
}

bool SceneFiles::saveWith(const QString& noun, QString path, bool askForPath,
                          const std::function<void(const QString&)>& write)
{
    if (askForPath || path.isEmpty())
        path = askSavePath(m_window, "Save the " + noun, path.isEmpty() ? noun + ".json" : path,
                           "JSON (*.json);;All files (*)");
    return !path.isEmpty() && attempt("The " + noun + " was not saved.", [&] {
        write(path);
        rememberRecentFile(path);
    });
}

bool SceneFiles::attempt(const QString& failure, const std::function<void()>& work) const
{
    try {
        work();
        return true;
    } catch (const Error& error) {
        report(failure, error.what());
        return false;
    }
}

bool SceneFiles::mayDiscard()
{
    return m_lecture.page() != nullptr || !m_document.isModified() ||
           askToSave("scene", [this] { return saveScene(); });
}

bool SceneFiles::mayDiscardLesson()
{
    // A bundled lesson has no file that live edits could be meant for.
    const bool changed = m_lecture.isModified() || (m_lecture.hasLiveEdits() && !m_lecture.path().isEmpty());
    return !changed || askToSave("lesson", [this] { return saveLesson(); });
}

bool SceneFiles::askToSave(const QString& noun, const std::function<bool()>& save) const
{
    QMessageBox box(QMessageBox::NoIcon, "Attention Lab", "Save the changes to this " + noun + "?",
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box.button(QMessageBox::Discard)->setText("Discard");
    const int answer = ask(box, QMessageBox::Save);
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
    ask(box, QMessageBox::Ok);
}

} // namespace attnlab
