// Changes to the lesson itself, and their history.
#include "core/lesson/lesson_file.h"
#include "ui/document/lecture.h"

namespace attnlab {

void Lecture::remember(const QString& step, const QObject* field)
{
    constexpr int mostSteps = 100;
    m_later.clear();
    if (!hasLesson() || (field != nullptr && !m_earlier.empty() && m_earlier.back().field == field &&
                         m_earlier.back().index == m_index && !sceneChangedLast()))
        return;
    if (sizeOf(m_earlier) == mostSteps)
        m_earlier.erase(m_earlier.begin());
    m_earlier.push_back({step, m_lesson, m_ids, m_lastIndex, {}, m_document.newGesture(), field});
    if (pageIsEdited())
        m_earlier.back().live[sceneKey(m_index)] = m_document.scene();
}

void Lecture::restructure(const QString& step, const std::function<int(std::vector<Page>&)>& change)
{
    remember(step);
    m_modified = true;
    showPage(change(m_lesson.pages));
    if (!m_earlier.empty()) // it is later than the live edits that the page has come with
        m_earlier.back().time = m_document.newGesture();
    emit changed();
}

void Lecture::insertPage(const Page& added)
{
    if (sizeOf(m_lesson.pages) == mostLessonPages) {
        emit m_document.refused(QStringLiteral("A lesson has at most %1 pages.").arg(mostLessonPages));
        return;
    }
    restructure("add a page", [&](std::vector<Page>& pages) {
        pages.insert(pages.begin() + (m_lastIndex + 1), added);
        m_ids.insert(m_ids.begin() + (m_lastIndex + 1), m_nextId++);
        return m_lastIndex + 1;
    });
}

void Lecture::addPage()
{
    m_document.whenReady(this, [this] { insertPage(currentView()); });
}

void Lecture::addWordsPage(bool cover)
{
    const auto add = [this, cover] {
        keepLiveScene();
        insertPage({.cover = cover});
    };
    m_index == noPage ? askToLeaveScene(add) : add();
}

void Lecture::shareSceneWith(int other)
{
    if (page() == nullptr || other == m_index || (other != noPage && !m_lesson.pages[other].hasScene()))
        return;
    keepLiveScene();
    const int source = other == noPage ? m_index : other;
    const auto live = m_liveScenes.find(sceneKey(source));
    restructure("share a scene", [&](std::vector<Page>& pages) {
        if (other == noPage)
            pages[m_index].shared.clear();
        else
            m_lesson.shareScene(m_index, other);
        if (live != m_liveScenes.end()) // its key may have changed
            m_liveScenes[sceneKey(source)] = live->second;
        return m_index;
    });
}

void Lecture::updatePage()
{
    m_document.whenReady(this, [this] {
        if (page() == nullptr || !page()->hasScene())
            return;
        restructure("keep this view", [this](std::vector<Page>& pages) {
            pages[m_index].takeView(currentView());
            m_lesson.spreadScene(m_index);
            return m_index;
        });
    });
}

void Lecture::movePage(int direction)
{
    const int target = m_index + direction;
    if (page() == nullptr || target < 0 || target >= sizeOf(m_lesson.pages))
        return;
    keepLiveScene();
    restructure("move the page", [&](std::vector<Page>& pages) {
        std::swap(pages[m_index], pages[target]);
        std::swap(m_ids[m_index], m_ids[target]);
        return target;
    });
}

void Lecture::removePage()
{
    if (page() == nullptr || m_lesson.pages.size() == 1)
        return;
    keepLiveScene(); // other pages may share it
    restructure("remove the page", [this](std::vector<Page>& pages) {
        pages.erase(pages.begin() + m_index);
        m_ids.erase(m_ids.begin() + m_index);
        return std::min(m_index, sizeOf(pages) - 1);
    });
}

void Lecture::editPage(const std::function<void(Page&)>& change, const QObject* field)
{
    if (page() == nullptr)
        return;
    remember(field != nullptr ? "typing" : "change the page", field);
    change(m_lesson.pages[m_index]);
    markUnsaved();
}

void Lecture::setTitle(const std::string& title)
{
    if (title == m_lesson.title)
        return;
    remember("rename the lesson");
    m_lesson.title = title;
    markUnsaved();
}

bool Lecture::sceneChangedLast() const
{
    return m_earlier.empty() || (!m_document.undoName().isEmpty() && m_document.undoTime() > m_earlier.back().time);
}

QString Lecture::undoName() const
{
    return sceneChangedLast() ? m_document.undoName() : m_earlier.back().step;
}

QString Lecture::redoName() const
{
    return m_later.empty() || !m_document.redoName().isEmpty() ? m_document.redoName() : m_later.back().step;
}

void Lecture::undo()
{
    sceneChangedLast() ? m_document.undo() : travel(m_earlier, m_later);
}

void Lecture::redo()
{
    m_later.empty() || !m_document.redoName().isEmpty() ? m_document.redo() : travel(m_later, m_earlier);
}

void Lecture::travel(std::vector<Snapshot>& from, std::vector<Snapshot>& to)
{
    const auto go = [this, &from, &to] {
        const bool back = &from == &m_earlier;
        Snapshot there = std::move(from.back());
        from.pop_back();
        if (there.redone) {
            keepLiveScene();
            showPage(there.index);
            m_document.edit(there.step, [&](Scene& scene) { scene = *there.redone; });
            return;
        }
        const bool staysOnPage = there.index == m_index && there.ids == m_ids &&
                                 there.lesson.pages[m_index].scene == page()->scene &&
                                 there.lesson.pages[m_index].view == page()->view;
        if (back && !staysOnPage && page() != nullptr &&
            !m_document.redoName().isEmpty()) // the document will forget it
            to.push_back({.step = m_document.redoName(), .index = m_index, .redone = m_document.redoneScene()});
        to.push_back({there.step, m_lesson, m_ids, m_lastIndex, there.live});
        keepLiveScene();
        if (back)
            m_liveScenes.merge(there.live); // unless there are newer ones
        if (staysOnPage)
            m_liveScenes.erase(sceneKey(m_index)); // the document has it
        m_lesson = std::move(there.lesson);
        m_ids = std::move(there.ids);
        if (!staysOnPage)
            showPage(there.index);
        to.back().time = m_document.newGesture();
        markUnsaved();
    };
    m_index == noPage ? askToLeaveScene(go) : go();
}

} // namespace attnlab
