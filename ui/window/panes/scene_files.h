#pragma once

#include "ui/document/opened_file.h"
#include "ui/document/study_record.h"
#include "ui/editors/dialogs.h"
#include "ui/window/panes/panes.h"

class QMimeData;

namespace attnlab {

/// Opening and saving as the user meets them: dialogs, dropped and recent files, the window's title, and a question
/// before anything is lost.
class SceneFiles : public QObject {
public:
    /// What follows. It is not called if the user cancels, or after a failure, which has been reported.
    using Then = std::function<void()>;

    explicit SceneFiles(Panes& panes);

    void addCommands(QMenu& menu);
    /// Keeps unsaved work under `folder` from now on, and offers what an earlier window left there. See Autosave for
    /// `tab`.
    Autosave& startAutosave(const QString& folder, const QString& tab = {});

    /// The open scene stays until the new one is computed, and for good if it cannot be.
    void open(
        const Scene& scene, const OwnFile& file = {}, const Then& then = [] {});
    void openLesson(const Lesson& lesson, const OwnFile& file = {});
    /// A bundled lesson. The clicker goes on into the rest of its course.
    void openCourse(const CoursePlace& place);
    void openPath(const QString& path);
    /// Asks for one of the files that pass the filter, and opens it.
    void askToOpen(const QString& filter);
    void askForPicture() { askToOpen(filesOf(qsay("Pictures"), "*.png *.jpg *.jpeg")); }
    void openLink(
        const QString& link, const Then& then = [] {});
    void paste();
    void saveScene(bool askForPath, const Then& then);
    void saveLesson(bool askForPath, const Then& then);
    /// These go on once the changes are saved, or the user has given them up.
    void leaveScene(const Then& then);
    void leaveLesson(const Then& then);
    void leaveBoth(const Then& then) { leaveScene(std::bind_front(&SceneFiles::leaveLesson, this, then)); }
    bool hasChanges() const { return sceneHasChanges() || lessonHasChanges(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Saved { Scene, Lesson };

    void addNewCommands(QMenu& menu);

    bool sceneHasChanges() const { return m_lecture.page() == nullptr && m_document.isModified(); }
    bool lessonHasChanges() const;
    void openContent(OpenedFile content, const OwnFile& file);
    void pasteText(const std::string& text);
    /// In the open scene's model if that reads pictures.
    void openPicture(const Pixels& picture, const QString& title);
    /// False if the data is no picture.
    bool openImageIn(const QMimeData* data);
    void import(const std::string& name, std::string bytes);
    /// Commits what is being typed, and waits until no edit can be refused any more.
    void whenEditsStand(const Then& then);
    void saveFile(Saved what, bool askForPath, const Then& then);
    /// Offers to copy the user's own models beside a file that names them. Each is offered once for a folder.
    void offerModels(Lesson saved, const QString& path, const Then& then);
    void askToSave(Saved what, const Then& then);
    void updateTitle();

    Panes& m_panes;
    QWidget* m_window;
    Lecture& m_lecture;
    Document& m_document;
    std::unique_ptr<Autosave> m_autosave;
    Job m_opening;
    std::set<std::filesystem::path> m_offeredCopies;
};

QStringList recentFiles();
void rememberRecentFile(const QString& path);

} // namespace attnlab
