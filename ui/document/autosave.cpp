#include "ui/document/autosave.h"

#include "core/files/text_file.h"
#include "ui/document/examples.h"
#include "ui/platform/places.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace attnlab {
namespace {

constexpr int autosaveMilliseconds = 700;

/// It holds up to three lessons as text: "view" is what is on screen, "lesson" the open lesson, and "live" the same
/// with its live edits. They share a file so that they always agree.
constexpr const char* workFile = "work.json";

QJsonObject readWork(const QString& path)
{
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(readBytes(path.toStdU16String())));
    if (!json.isObject())
        refuse("{path}: it is damaged", path.toStdString());
    return json.object();
}

/// Empty if it cannot be read, for which restore() gives the cause.
QJsonObject workIfReadable(const QString& path)
{
    QJsonObject work;
    refusalOf([&] { work = readWork(path); });
    return work;
}

QString fullPath(const OwnFile& file)
{
    return file.path.isEmpty() ? "" : QFileInfo(file.path).absoluteFilePath();
}

/// With no lessons there is nothing to keep. Returns whether there is a file.
Work<bool> writing(WorkFolder& folder, QJsonObject work, const std::map<QString, Lesson>& lessons)
{
    if (lessons.empty()) {
        QFile::remove(folder.file(workFile));
        co_return false;
    }
    for (const auto& [key, lesson] : lessons) {
        work[key] = QString::fromStdString(lessonText(lesson));
        co_yield Progress{};
    }
    folder.take(); // if this fails, so does the write, which has the cause
    replaceFile(folder.file(workFile).toStdU16String(), QJsonDocument(work).toJson().toStdString());
    co_return true;
}

} // namespace

WorkFolder::WorkFolder(const QString& path) : m_folder(path), m_lock(m_folder.filePath("lock"))
{
    m_lock.setStaleLockTime(0); // only the death of its process frees it
}

bool WorkFolder::take()
{
    if (m_lock.isLocked() || !m_folder.mkpath("."))
        return m_lock.isLocked();
    // On a full disk no lock can be written. The old one can still be removed, but only if its window is gone.
    m_taken = m_lock.tryLock() || m_lock.error() != QLockFile::LockFailedError ||
              (!inBrowser() && m_lock.removeStaleLockFile());
    return m_taken;
}

QDateTime WorkFolder::savedAt() const
{
    return QFileInfo(file(workFile)).lastModified();
}

QString WorkFolder::title() const
{
    return workIfReadable(file(workFile)).value("title").toString();
}

bool WorkFolder::holdsUnsaved() const
{
    return savedAt().isValid() && workIfReadable(file(workFile)).value("unsaved").toBool(true);
}

void WorkFolder::restore(Lecture& lecture) const
{
    const QJsonObject work = readWork(file(workFile));
    const auto lessonIn = [&](const char* key) {
        return within(file(workFile).toStdString(), [&] { return lessonFromText(work[key].toString().toStdString()); });
    };
    const auto fileIn = [&](const QString& key) {
        OwnFile own(work[key].toString());
        own.changedEarlier = work[key + "_changed"].toBool() || QFileInfo(own.path).lastModified() > savedAt();
        own.bundledName = work[key + "_bundled"].toString().toStdString();
        return own;
    };
    const Page view = lessonIn("view").pages[0];
    const int page = work["page"].toInt(Lecture::noPage);
    // With nothing to lose, a bundled lesson comes afresh, in the language of the day.
    if (const OwnFile own = fileIn("lesson_path");
        isAmong(own.bundledName, lessonNames()) && !work["unsaved"].toBool() && page != Lecture::noPage) {
        lecture.open(bundledLesson(own.bundledName), own, page);
        if (lecture.page()->scene == view.scene)
            lecture.resumeView(view);
        return;
    }
    if (work.contains("lesson")) {
        lecture.open(lessonIn("lesson"), fileIn("lesson_path"), page,
                     work.contains("live") ? lessonIn("live") : Lesson());
        if (work["lesson_modified"].toBool())
            lecture.markUnsaved();
    }
    if (page != Lecture::noPage) {
        lecture.resumeView(view);
        return;
    }
    lecture.openView(view, fileIn("path"));
    if (work["modified"].toBool())
        lecture.player().document().markUnsaved();
}

void WorkFolder::remove()
{
    if (!std::exchange(m_taken, false))
        return;
    QFile::remove(file(workFile));
    m_lock.unlock();
    m_folder.removeRecursively();
}

Autosave::Autosave(Lecture& lecture, const QString& root, const QString& tab,
                   std::function<void(const QString&)> failed)
    : m_lecture(lecture), m_root(root), m_keepsAll(!tab.isEmpty()), m_failed(std::move(failed))
{
    // A window that closes in good order has asked about its changes, so its folder goes, after any write under way.
    const QString name = m_keepsAll ? tab : QUuid::createUuid().toString(QUuid::WithoutBraces);
    m_own.reset(new WorkFolder(root + "/" + name), [](WorkFolder* own) {
        own->remove();
        delete own;
    });
    m_delay.setSingleShot(true);
    m_delay.setInterval(autosaveMilliseconds);
    // It is not restarted, so that a long drag is saved on the way.
    const auto schedule = [this] {
        if (!m_delay.isActive())
            m_delay.start();
    };
    connect(&m_delay, &QTimer::timeout, this, [this] { m_writer.isBusy() ? m_delay.start() : flush(); });
    connect(&lecture, &Lecture::changed, this, schedule);
    connect(&lecture.player(), &Player::moved, this, schedule);
    connect(&lecture.player().document(), &Document::stateChanged, this, schedule);
}

void Autosave::resume()
{
    if (m_own->savedAt().isValid() && m_own->take())
        m_own->restore(m_lecture);
}

void Autosave::flush(const std::function<void()>& then, Job::Patience patience)
{
    m_delay.stop();
    const Document& document = m_lecture.player().document();
    const bool unsaved =
        m_lecture.hasLiveEdits() || m_lecture.isModified() || (m_lecture.page() == nullptr && document.isModified());
    const QJsonObject state{
        {"unsaved", unsaved},
        {"title", displayText(m_lecture.hasLesson() ? m_lecture.lesson().title : document.scene().title, 60)},
        {"path", fullPath(document.file())},
        {"path_changed", document.file().changedOnDisk()},
        {"modified", document.isModified()},
        {"page", m_lecture.pageIndex()},
        {"lesson_path", fullPath(m_lecture.file())},
        {"lesson_path_changed", m_lecture.file().changedOnDisk()},
        {"lesson_path_bundled", QString::fromStdString(m_lecture.file().bundledName)},
        {"lesson_modified", m_lecture.isModified()}};
    std::map<QString, Lesson> lessons;
    if (m_lecture.hasLiveEdits())
        lessons["live"] = m_lecture.withLiveEdits();
    if (unsaved || m_keepsAll) {
        lessons["view"] = {{}, {m_lecture.currentView()}};
        if (m_lecture.hasLesson())
            lessons["lesson"] = m_lecture.lesson();
    }
    m_writer.start([own = m_own, state, lessons = std::move(lessons)] { return writing(*own, state, lessons); },
                   [this, then](bool) {
                       m_failing = false;
                       then();
                   },
                   [this](const QString& cause) {
                       if (!std::exchange(m_failing, true))
                           m_failed(cause);
                   },
                   patience);
}

std::vector<std::shared_ptr<WorkFolder>> Autosave::abandoned() const
{
    std::vector<std::shared_ptr<WorkFolder>> folders;
    for (const QFileInfo& entry : QDir(m_root).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        auto folder = std::make_shared<WorkFolder>(entry.filePath());
        if (!folder->take())
            continue;
        if (folder->holdsUnsaved())
            folders.push_back(std::move(folder));
        else
            folder->remove();
    }
    std::ranges::sort(folders, {}, &WorkFolder::savedAt);
    return folders;
}

} // namespace attnlab
