#pragma once

#include "ui/document/lecture.h"

#include <QDateTime>
#include <QDir>
#include <QLockFile>

namespace attnlab {

/// The folder of one window's unsaved work. It is locked for as long as that window lives.
class WorkFolder {
public:
    explicit WorkFolder(const QString& path);

    /// False if a living window has it.
    bool take();
    QString file(const char* name) const { return m_folder.filePath(name); }
    /// Invalid if it holds no work.
    QDateTime savedAt() const;
    QString title() const;
    /// False if all that it holds is saved elsewhere, or bundled.
    bool holdsUnsaved() const;
    /// Throws Error, with nothing changed, if the files cannot be read.
    void restore(Lecture& lecture) const;
    void remove();

private:
    QDir m_folder;
    QLockFile m_lock;
    bool m_taken = false;
};

/// Keeps unsaved work on disk, about a second behind, until it is saved or given up.
class Autosave : public QObject {
public:
    /// Each window has a folder of its own under `root`. `failed` is told once when the work cannot be kept.
    /// A browser's `tab` names its folder, which outlasts a reload, and then even what is saved is kept there.
    Autosave(Lecture& lecture, const QString& root, const QString& tab, std::function<void(const QString&)> failed);

    /// Calls `then` once the present state is on disk.
    void flush(
        const std::function<void()>& then = [] {}, Job::Patience patience = {});
    /// Shows what this tab showed before it was reloaded, if anything. Throws as WorkFolder::restore does.
    void resume();
    /// What windows that are gone left behind, the newest last.
    std::vector<std::shared_ptr<WorkFolder>> abandoned() const;

private:
    Lecture& m_lecture;
    QString m_root;
    bool m_keepsAll;
    std::shared_ptr<WorkFolder> m_own;
    std::function<void(const QString&)> m_failed;
    bool m_failing = false;
    QTimer m_delay;
    Job m_writer;
};

} // namespace attnlab
