// Saving, and the questions before anything is left unsaved or replaced.
#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/formats/scene_file.h"
#include "core/models/model_library.h"
#include "core/models/storage/model_identity.h"
#include "ui/window/panes/scene_files.h"

namespace attnlab {

void SceneFiles::whenEditsStand(const Then& then)
{
    m_panes.focusLecture();
    m_document.isOnTrial() ? m_document.whenReady(this, then) : then();
}

void SceneFiles::saveScene(bool askForPath, const Then& then)
{
    whenEditsStand([=, this] { saveFile(Saved::Scene, askForPath, then); });
}

void SceneFiles::saveLesson(bool askForPath, const Then& then)
{
    const auto save = [=, this] { saveFile(Saved::Lesson, askForPath, then); };
    const auto keepAndSave = [this, save] {
        m_lecture.keepLiveEdits();
        save();
    };
    whenEditsStand([=, this] {
        if (!m_lecture.hasLiveEdits())
            save();
        else
            ask(m_window, qsay("Keep the live edits on their pages?"),
                {{QMessageBox::Yes, qsay("Keep them"), keepAndSave},
                 {QMessageBox::No, qsay("Save without them"), save},
                 {QMessageBox::Cancel}});
    });
}

void SceneFiles::saveFile(Saved what, bool askForPath, const Then& then)
{
    const bool lesson = what == Saved::Lesson;
    const OwnFile file = lesson ? m_lecture.file() : m_document.file();
    const auto saveTo = [=, this](const QString& path) {
        const auto save = [&] {
            lesson ? m_lecture.save(path) : m_document.save(path);
            handOver({path});
            rememberRecentFile(path);
            offerModels(lesson ? m_lecture.lesson() : Lesson{{}, {{.scene = m_document.scene()}}}, path, then);
        };
        attempt(save,
                reporter(m_window, lesson ? qsay("The lesson was not saved.") : qsay("The scene was not saved.")));
    };
    const auto saveAs = [=, this] {
        const QString usualName = lesson ? "lesson.json" : "scene.json";
        askSavePath(m_window, lesson ? qsay("Save the lesson") : qsay("Save the scene"),
                    file.path.isEmpty() ? usualName : file.path, filesOf("JSON", "*.json"),
                    [=, this](const QString& path) { askToReplace(m_window, {path}, [=] { saveTo(path); }); });
    };
    if (askForPath || file.path.isEmpty())
        saveAs();
    else if (file.changedOnDisk())
        ask(m_window,
            qsay("“{file}” has changed on disk since it was opened. Replacing it loses those changes.",
                 QFileInfo(file.path).fileName()),
            {{QMessageBox::Save, qsay("Save as…"), saveAs},
             {QMessageBox::Discard, qsay("Replace it"), [=] { saveTo(file.path); }},
             {QMessageBox::Cancel}});
    else
        saveTo(file.path);
}

void SceneFiles::offerModels(Lesson saved, const QString& path, const Then& then)
{
    const ModelLibrary* library = m_document.environment().models;
    const std::filesystem::path file = path.toStdU16String();
    saved.noteOwnModels(m_document.environment());
    for (Scene* scene : saved.scenes()) {
        findModelBeside(file, *scene);
        const auto model =
            library != nullptr ? library->ownModel(scene->setting<std::string>("weights")) : std::nullopt;
        if (!model || !std::filesystem::is_regular_file(*model) || liesBeside(file, *model))
            continue;
        const std::filesystem::path copy = file.parent_path() / model->filename();
        if (!m_offeredCopies.insert(copy).second)
            continue;
        const Then next = [=, this] { offerModels(saved, path, then); };
        const QStringList target{QString::fromStdU16String(copy.u16string())};
        const auto write = [=] {
            replaceFile(copy, readBytes(*model));
            handOver(target);
            next();
        };
        const Then keep = [=, this] {
            askToReplace(m_window, target,
                         [=, this] { attempt(write, reporter(m_window, qsay("The model was not copied."))); });
        };
        ask(m_window,
            qsay("{model} is a model of your own, which other machines lack. Keep a copy beside “{file}”?",
                 displayText(inQuotes(model->stem().string())), QFileInfo(path).fileName()),
            {{QMessageBox::Yes, qsay("Keep a copy"), keep}, {QMessageBox::No, qsay("Not now"), next}});
        return;
    }
    then();
}

bool SceneFiles::lessonHasChanges() const
{
    return m_lecture.isModified() || (m_lecture.hasLiveEdits() && m_lecture.file().bundledName.empty());
}

void SceneFiles::leaveScene(const Then& then)
{
    sceneHasChanges() ? askToSave(Saved::Scene, then) : then();
}

void SceneFiles::leaveLesson(const Then& then)
{
    lessonHasChanges() ? askToSave(Saved::Lesson, then) : then();
}

void SceneFiles::askToSave(Saved what, const Then& then)
{
    m_opening.cancel(); // it would change what the question is about
    const auto save = what == Saved::Lesson ? &SceneFiles::saveLesson : &SceneFiles::saveScene;
    ask(m_window,
        what == Saved::Lesson ? qsay("Save the changes to this lesson?") : qsay("Save the changes to this scene?"),
        {{QMessageBox::Save, {}, std::bind_front(save, this, false, then)},
         {QMessageBox::Discard, qsay("Discard"), then},
         {QMessageBox::Cancel}});
}

} // namespace attnlab
