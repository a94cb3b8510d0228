#include "ui/document/lecture.h"

#include "core/files/replace_file.h"
#include "core/lesson/lesson_file.h"

#include <QScopedValueRollback>

namespace attnlab {
namespace {

constexpr int mostLessonUndos = 30;

} // namespace

Lecture::Lecture(Player& player) : m_player(player), m_document(player.document())
{
    connect(&m_document, &Document::evaluated, this, &Lecture::followDocument);
}

void Lecture::followDocument(Document::Change change)
{
    // The player reads another text from its start, but a page that showed a result goes on showing one.
    const std::string title = m_document.trace() ? m_document.trace()->title : "";
    if (std::exchange(m_traceTitle, title) != title && change == Document::Change::Edited && !m_turning &&
        page() != nullptr && (page()->from.step == Bookmark::end || view().find("steps") == std::string::npos)) {
        lookAs(*page(), true);
        m_player.goToEnd();
    }

    const bool comparing = m_document.compareWith().any();
    const bool switched = std::exchange(m_comparing, comparing) != comparing;
    if (m_turning || (change != Document::Change::Opened && !switched))
        return;
    if (change == Document::Change::Opened)
        m_index = noPage;
    m_view = page() == nullptr ? "" : comparing ? "compare" : page()->view == "compare" ? "" : page()->view;
    emit changed();
}

void Lecture::open(Lesson lesson, const QString& path, int index)
{
    m_lesson = std::move(lesson);
    m_path = path;
    m_modified = false;
    m_index = noPage;
    m_liveScenes.clear();
    m_earlier.clear();
    showPage(std::clamp(index, 0, sizeOf(m_lesson.pages) - 1));
}

Lesson Lecture::withLiveEdits() const
{
    Lesson lesson = m_lesson;
    for (const auto& [index, scene] : m_liveScenes)
        lesson.pages[index].scene = scene;
    if (page() != nullptr)
        lesson.pages[m_index].scene = m_document.scene();
    return lesson;
}

void Lecture::keepLiveEdits()
{
    m_lesson = withLiveEdits();
    m_liveScenes.clear();
    markUnsaved();
}

void Lecture::markUnsaved()
{
    m_modified = true;
    emit changed();
}

void Lecture::close()
{
    m_index = m_lastIndex = noPage;
    m_lesson = {};
    m_path.clear();
    m_view.clear();
    m_modified = false;
    m_liveScenes.clear();
    m_earlier.clear();
    emit changed();
}

void Lecture::save(const QString& path)
{
    replaceFile(path.toStdU16String(), lessonText(m_lesson));
    m_path = path;
    m_modified = false;
    emit changed();
}

void Lecture::turnTo(int index, bool atEnd)
{
    if (index < 0 || index >= sizeOf(m_lesson.pages) || (m_index == noPage && !mayLeaveScene()))
        return;
    if (pageIsEdited())
        m_liveScenes[m_index] = m_document.scene();
    showPage(index, atEnd);
}

void Lecture::turn(int direction)
{
    turnTo(m_index == noPage ? m_lastIndex : m_index + direction);
}

void Lecture::showPage(int index, bool atEnd)
{
    const QScopedValueRollback turning(m_turning, true);
    m_index = m_lastIndex = index;
    const Page& shown = m_lesson.pages[index];
    m_view = shown.view;
    m_document.openAnyway(shown.scene, shown.compareWith());
    if (auto live = m_liveScenes.extract(index)) {
        m_document.edit("live edits", [&](Scene& scene) { scene = live.mapped(); });
        m_document.settle();
    }
    lookAs(shown, atEnd);
}

void Lecture::lookAs(const Page& page, bool atEnd)
{
    m_view = page.view;
    const std::shared_ptr<const Trace> trace = m_document.trace();
    m_player.adjust([&](Viewpoint& view) { lookAsPage(view, page, trace.get()); }, false);
    if (trace) {
        const auto [first, last] = page.range(m_player.moment()->walk());
        m_player.goTo(atEnd ? last : first);
    }
    m_player.finishAnimation();
    emit changed();
}

bool Lecture::advance(int direction)
{
    bool inRange = page() == nullptr;
    if (const Moment& moment = *m_player.moment();
        !inRange && moment.hasSteps() && page()->experiment == Experiment::None) {
        const auto [first, last] = page()->range(moment.walk());
        inRange = direction > 0 ? m_player.position() < last || moment.view.asking : m_player.position() > first;
    }
    const int before = m_index;
    if (inRange)
        m_player.stepStage(direction);
    else
        turnTo(m_index + direction, direction < 0);
    return inRange || m_index != before;
}

void Lecture::resetPage()
{
    if (page() == nullptr)
        return;
    const QScopedValueRollback turning(m_turning, true);
    m_document.edit("reset the page", [&](Scene& scene) { scene = page()->scene; });
    m_document.setCompareWith(page()->compareWith());
    m_document.settle();
    lookAs(*page(), false);
}

void Lecture::setView(const std::string& view)
{
    m_view = view;
    emit changed();
}

Slide Lecture::slide() const
{
    const Moment& moment = *m_player.moment();
    if (page() == nullptr)
        return sceneSlide(m_document.scene(), moment, view());
    return pageSlide(*page(), m_document.scene(), moment, view(),
                     QStringLiteral("%1 / %2").arg(m_index + 1).arg(m_lesson.pages.size()));
}

Page Lecture::currentView() const
{
    const Moment& moment = *m_player.moment();
    const CompareWith& with = m_document.compareWith();
    Page page{.scene = m_document.scene(), .allScores = with.allScores};
    if (with.pinned)
        page.pinned = *with.pinned;
    page.view = view();
    if (!moment.hasSteps())
        return page;
    page.from = bookmarkAt(moment.walk(), m_player.position());
    page.matrices = moment.view.walk == 1;
    page.scores = moment.view.scores;
    if (moment.hasSite() && moment.view.site > 0)
        page.site = moment.site().name;
    if (moment.view.headOrder != HeadOrder::Layer)
        page.sort = headOrderNames()[static_cast<int>(moment.view.headOrder)];
    return page;
}

void Lecture::openView(const Page& view, const QString& path)
{
    m_document.openAnyway(view.scene, view.compareWith(), path);
    lookAs(view, false);
    setView({});
}

void Lecture::resumeView(const Page& view)
{
    m_document.edit("live edits", [&](Scene& scene) { scene = view.scene; });
    m_document.setCompareWith(view.compareWith());
    m_document.settle();
    lookAs(view, false);
}

void Lecture::restructure(const std::function<int(std::vector<Page>&)>& change)
{
    if (sizeOf(m_earlier) == mostLessonUndos)
        m_earlier.erase(m_earlier.begin());
    if (hasLesson())
        m_earlier.push_back({m_lesson, m_lastIndex});
    m_modified = true;
    showPage(change(m_lesson.pages));
}

void Lecture::renumberLiveScenes(const std::function<int(int)>& newIndex)
{
    for (auto& [index, scene] : std::exchange(m_liveScenes, {}))
        m_liveScenes[newIndex(index)] = std::move(scene);
}

void Lecture::addPage()
{
    m_document.settle();
    if (sizeOf(m_lesson.pages) == mostLessonPages) {
        emit m_document.refused(QStringLiteral("A lesson has at most %1 pages.").arg(mostLessonPages));
        return;
    }
    restructure([this, added = currentView()](std::vector<Page>& pages) {
        pages.insert(pages.begin() + (m_lastIndex + 1), added);
        renumberLiveScenes([this](int i) { return i > m_lastIndex ? i + 1 : i; });
        return m_lastIndex + 1;
    });
}

void Lecture::updatePage()
{
    if (page() == nullptr)
        return;
    m_document.settle();
    Page updated = currentView();
    std::tie(updated.title, updated.caption, updated.notes, updated.claims, updated.experiment) =
        std::tie(page()->title, page()->caption, page()->notes, page()->claims, page()->experiment);
    if (updated.matrices == page()->matrices)
        std::tie(updated.from, updated.to) = std::tie(page()->from, page()->to);
    restructure([&](std::vector<Page>& pages) {
        pages[m_index] = std::move(updated);
        return m_index;
    });
}

void Lecture::movePage(int direction)
{
    const int target = m_index + direction;
    if (page() == nullptr || target < 0 || target >= sizeOf(m_lesson.pages))
        return;
    restructure([&](std::vector<Page>& pages) {
        renumberLiveScenes([&](int i) { return i == target ? m_index : i; });
        if (pageIsEdited())
            m_liveScenes[target] = m_document.scene();
        std::swap(pages[m_index], pages[target]);
        return target;
    });
}

void Lecture::removePage()
{
    if (page() == nullptr || m_lesson.pages.size() == 1)
        return;
    restructure([this](std::vector<Page>& pages) {
        pages.erase(pages.begin() + m_index);
        renumberLiveScenes([this](int i) { return i > m_index ? i - 1 : i; });
        return std::min(m_index, sizeOf(pages) - 1);
    });
}

void Lecture::editPage(const std::function<void(Page&)>& change)
{
    if (page() == nullptr)
        return;
    change(m_lesson.pages[m_index]);
    markUnsaved();
}

void Lecture::setTitle(const std::string& title)
{
    m_lesson.title = title;
    markUnsaved();
}

void Lecture::undo()
{
    if (!canUndo() || (m_index == noPage && !mayLeaveScene()))
        return;
    Snapshot snapshot = std::move(m_earlier.back());
    m_earlier.pop_back();
    m_lesson = std::move(snapshot.lesson);
    m_liveScenes.clear();
    m_modified = true;
    showPage(snapshot.index);
}

} // namespace attnlab
