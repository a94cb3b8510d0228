#include "ui/document/autosave.h"

#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "core/lesson/lesson_file.h"
#include "ui/document/examples.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace attnlab {
namespace {

constexpr int autosaveMilliseconds = 700;

/// What is on screen, as a lesson of one page, and the open lesson. They share a file so that they always agree.
constexpr const char* workFile = "work.json";

QJsonObject readWork(const QString& path)
{
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(readBytes(path.toStdU16String())));
    if (!json.isObject())
        refuse("{}: it is damaged", path.toStdString());
    return json.object();
}

} // namespace

WorkFolder::WorkFolder(const QString& path) : m_folder(path), m_lock(m_folder.filePath("lock"))
{
    m_lock.setStaleLockTime(0); // only the death of its process frees it
}

bool WorkFolder::take()
{
    return m_lock.isLocked() || (m_folder.mkpath(".") && m_lock.tryLock());
}

QDateTime WorkFolder::savedAt() const
{
    return QFileInfo(file(workFile)).lastModified();
}

QString WorkFolder::title() const
{
    try {
        return readWork(file(workFile))["title"].toString();
    } catch (const Error&) {
        return {}; // restore() gives the cause
    }
}

void WorkFolder::restore(Lecture& lecture) const
{
    const QJsonObject work = readWork(file(workFile));
    const auto lessonIn = [&](const char* key) {
        return within(file(workFile).toStdString(), [&] { return lessonFromText(work[key].toString().toStdString()); });
    };
    const Page view = lessonIn("view").pages[0];
    const int page = work["page"].toInt(Lecture::noPage);
    if (work.contains("lesson")) {
        lecture.open(lessonIn("lesson"), work["lesson_path"].toString(), page);
        if (work["lesson_modified"].toBool())
            lecture.markUnsaved();
    }
    if (page != Lecture::noPage) {
        lecture.resumeView(view);
        return;
    }
    lecture.openView(view, work["path"].toString());
    if (work["modified"].toBool())
        lecture.player().document().markUnsaved();
}

void WorkFolder::remove()
{
    if (!m_lock.isLocked())
        return;
    QFile::remove(file(workFile));
    m_lock.unlock();
    m_folder.removeRecursively();
}

Autosave::Autosave(Lecture& lecture, const QString& root, std::function<void(const QString&)> failed)
    : m_lecture(lecture), m_root(root), m_own(root + "/" + QUuid::createUuid().toString(QUuid::WithoutBraces)),
      m_failed(std::move(failed))
{
    m_writer.setMaxThreadCount(1);
    m_delay.setSingleShot(true);
    m_delay.setInterval(autosaveMilliseconds);
    // It is not restarted, so that a long drag is saved on the way.
    const auto schedule = [this] {
        if (!m_delay.isActive())
            m_delay.start();
    };
    connect(&m_delay, &QTimer::timeout, this, [this] { m_writer.activeThreadCount() > 0 ? m_delay.start() : write(); });
    connect(&lecture, &Lecture::changed, this, schedule);
    connect(&lecture.player(), &Player::moved, this, schedule);
    connect(&lecture.player().document(), &Document::stateChanged, this, schedule);
}

Autosave::~Autosave()
{
    m_writer.waitForDone();
    m_own.remove();
}

void Autosave::flush()
{
    m_delay.stop();
    m_writer.waitForDone();
    write();
    m_writer.waitForDone();
}

void Autosave::write()
{
    const Document& document = m_lecture.player().document();
    if (!document.isModified() && !m_lecture.isModified()) {
        QFile::remove(m_own.file(workFile));
        return;
    }
    const QJsonObject state{
        {"title", displayText(m_lecture.hasLesson() ? m_lecture.lesson().title : document.scene().title, 60)},
        {"path", document.path().isEmpty() ? "" : QFileInfo(document.path()).absoluteFilePath()},
        {"modified", document.isModified()},
        {"page", m_lecture.pageIndex()},
        {"lesson_path", m_lecture.path().isEmpty() ? "" : QFileInfo(m_lecture.path()).absoluteFilePath()},
        {"lesson_modified", m_lecture.isModified()}};
    m_own.take(); // if this fails, so does the write, which has the cause
    m_writer.start([this, state, view = Lesson{{}, {m_lecture.currentView()}}, lesson = m_lecture.lesson()] {
        try {
            QJsonObject work = state;
            work["view"] = QString::fromStdString(lessonText(view));
            if (!lesson.pages.empty())
                work["lesson"] = QString::fromStdString(lessonText(lesson));
            replaceFile(m_own.file(workFile).toStdU16String(), QJsonDocument(work).toJson().toStdString());
            m_failing = false;
        } catch (const Error& error) {
            if (!m_failing.exchange(true))
                QMetaObject::invokeMethod(this, [this, cause = QString(error.what())] { m_failed(cause); });
        }
    });
}

std::vector<std::unique_ptr<WorkFolder>> Autosave::abandoned() const
{
    std::vector<std::unique_ptr<WorkFolder>> folders;
    for (const QFileInfo& entry : QDir(m_root).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        auto folder = std::make_unique<WorkFolder>(entry.filePath());
        if (!folder->take())
            continue;
        if (folder->savedAt().isValid())
            folders.push_back(std::move(folder));
        else
            folder->remove();
    }
    std::sort(folders.begin(), folders.end(), [](const auto& a, const auto& b) { return a->savedAt() < b->savedAt(); });
    return folders;
}

} // namespace attnlab
