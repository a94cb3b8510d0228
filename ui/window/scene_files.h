#pragma once

#include "ui/document/lecture.h"

class QMenu;
class QWidget;

namespace attnlab {

/// Opening and saving as the user meets them: dialogs, recent files, and a prompt before changes are lost.
class SceneFiles {
public:
    SceneFiles(Lecture& lecture, QWidget* window)
        : m_lecture(lecture), m_document(lecture.player().document()), m_window(window)
    {
    }

    /// Opens what `load` returns. If it throws Error, says why and leaves the open scene untouched.
    void open(const std::function<Scene()>& load, const QString& path = {});
    void openLesson(const std::function<Lesson()>& load, const QString& path = {});
    void openPath(const QString& path);
    void askAndOpen();
    /// The lesson while one of its pages is shown, or else the scene. False if cancelled or failed.
    bool save(bool askForPath = false);
    bool saveScene(bool askForPath = false);
    bool saveLesson(bool askForPath = false);
    /// True once the changes are saved, or the user has given them up.
    bool mayDiscard();
    bool mayDiscardLesson();
    /// Says why if `work` throws Error, and returns whether it did not.
    bool attempt(const QString& failure, const std::function<void()>& work) const;

    void fillRecentMenu(QMenu& menu);

private:
    bool saveWith(const QString& noun, QString path, bool askForPath, const std::function<void(const QString&)>& write);
    bool askToSave(const QString& noun, const std::function<bool()>& save) const;
    void report(const QString& what, const QString& cause) const;

    Lecture& m_lecture;
    Document& m_document;
    QWidget* m_window;
};

void rememberRecentFile(const QString& path);

} // namespace attnlab
