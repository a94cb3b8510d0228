#include "ui/document/lecture.h"

#include "core/formats/scene_file.h"
#include "ui/document/examples.h"
#include "ui/platform/languages.h"

#include <QScopedValueRollback>

#include <numeric>

namespace attnlab {

Lecture::Lecture(Player& player) : m_player(player), m_document(player.document())
{
    connect(&m_document, &Document::evaluated, this, &Lecture::followDocument);
    connect(&m_document, &Document::replaced, this, [this] {
        if (!m_turning && page() != nullptr) {
            m_liveScenes = snapshot({}).live;
            m_index = noPage;
        }
        m_noted = m_document.sharedScene();
        m_run = {};
    });
}

void Lecture::followDocument(Document::Change change)
{
    noteLiveEdit();
    // The player reads another text from its start, but on a page a new sentence shows its result at once.
    const std::string words =
        m_document.trace() ? m_document.trace()->title + m_document.scene().setting<std::string>("text") : "";
    if (std::exchange(m_traceWords, words) != words && change == Document::Change::Edited && !m_turning &&
        page() != nullptr && m_document.trace() && !quizIsOpen()) {
        lookAs(*page(), true);
        const Moment& moment = *m_player.moment();
        if (const int step = moment.trace->map.step; moment.isOnMap())
            m_player.goTo(positionOf(
                moment.walk(),
                {step, std::max(moment.walk().steps[step].stageNamed(page()->to.value_or(page()->from).stage), 0)}));
        else
            m_player.goToEnd();
    }

    const bool comparing = m_document.compareWith().any();
    const bool switched = std::exchange(m_comparing, comparing) != comparing;
    if (m_turning || (change == Document::Change::Opened ? page() != nullptr : !switched))
        return;
    m_view = page() == nullptr                   ? View()
             : comparing                         ? View(FigureId::Compare)
             : page()->view == FigureId::Compare ? View()
                                                 : page()->view;
    emit changed();
}

void Lecture::replaceLesson(Lesson lesson, const OwnFile& file)
{
    m_lesson = std::move(lesson);
    useLessonLanguage(m_lesson.language);
    m_file = file;
    m_modified = false;
    m_nextId = sizeOf(m_lesson.pages);
    m_ids.resize(m_nextId);
    std::iota(m_ids.begin(), m_ids.end(), 0);
    m_liveScenes.clear();
    m_earlier = m_later = {};
}

void Lecture::open(Lesson lesson, const OwnFile& file, int index, const Lesson& live)
{
    replaceLesson(std::move(lesson), file);
    for (int i = 0; i < std::min(sizeOf(live.pages), m_nextId); ++i)
        if (live.pages[i].scene != m_lesson.pages[i].scene)
            m_liveScenes[sceneKey(i)] = live.pages[i].scene;
    showPage(std::clamp(index, 0, sizeOf(m_lesson.pages) - 1));
}

bool Lecture::hasLiveEdits() const
{
    for (int i = 0; i < sizeOf(m_ids); ++i)
        if (m_liveScenes.contains(sceneKey(i)) && m_liveScenes.at(sceneKey(i)) != m_lesson.pages[i].scene)
            return true;
    return pageIsEdited();
}

Lesson Lecture::withLiveEdits() const
{
    Lesson lesson = m_lesson;
    for (int i = 0; i < sizeOf(m_ids); ++i)
        if (pageIsEdited() && sceneKey(i) == sceneKey(m_index))
            lesson.pages[i].scene = m_document.scene();
        else if (m_liveScenes.contains(sceneKey(i)))
            lesson.pages[i].scene = m_liveScenes.at(sceneKey(i));
    return lesson;
}

void Lecture::keepLiveScene()
{
    if (pageIsEdited())
        m_liveScenes[sceneKey(m_index)] = m_document.scene();
}

void Lecture::keepLiveEdits()
{
    remember(qsay("keep the live edits"));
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
    m_view = {};
    replaceLesson({}, {});
    if (!m_document.hasScene())
        m_document.open(newScene());
    emit changed();
}

void Lecture::save(const QString& path)
{
    Lesson saved = m_lesson;
    saved.noteOwnModels(m_document.environment());
    for (Scene* scene : saved.scenes())
        nameModelBeside(path.toStdU16String(), *scene);
    replaceFile(path.toStdU16String(), lessonText(saved));
    m_file = path;
    m_modified = false;
    emit changed();
}

void Lecture::turnTo(int index, bool atEnd)
{
    const auto turn = [=, this] {
        keepLiveScene();
        showPage(index, atEnd);
    };
    if (index >= 0 && index < sizeOf(m_lesson.pages))
        m_index == noPage ? askToLeaveScene(turn) : turn();
}

void Lecture::showPage(int index, bool atEnd)
{
    const QScopedValueRollback turning(m_turning, true);
    m_index = m_lastIndex = index;
    const Page& shown = m_lesson.pages[index];
    m_view = shown.view;
    m_quiz = {atEnd};
    Opening opening{.with = shown.compareWith()};
    if (auto live = m_liveScenes.extract(sceneKey(index)); live && live.mapped() != shown.scene)
        opening.edited = std::move(live.mapped());
    if (!m_document.isBusy() && m_document.scene() == (opening.edited ? *opening.edited : shown.scene))
        opening.trace = m_document.trace();
    m_document.open(shown.scene, std::move(opening));
    lookWhenReady(shown, atEnd);
}

void Lecture::lookWhenReady(const Page& page, bool atEnd)
{
    if (m_document.isBusy())
        emit changed();
    m_document.whenReady(this, [this, page, atEnd] { lookAs(page, atEnd); });
}

void Lecture::lookAs(const Page& page, bool atEnd)
{
    m_view = page.view;
    const std::shared_ptr<const Trace> trace = m_document.trace();
    m_player.adjust([&](Viewpoint& view) { lookAsPage(view, page, trace.get()); }, false);
    if (trace) {
        const auto [first, last] = page.range(m_player.moment()->walk());
        m_player.goTo(atEnd ? last : first);
        if (page.hasQuiz() && !m_quiz.answered)
            m_player.adjust([](Viewpoint& view) { view.impartial = true; }, false);
    }
    m_player.finishAnimation();
    emit changed();
}

bool Lecture::advance(int direction)
{
    if (direction > 0 && m_document.isBusy() && !m_document.trace())
        return true; // an impatient click does not skip a page that is still being computed
    if (page() != nullptr && page()->hasQuiz() && m_quiz.answered != (direction > 0)) {
        setQuizState({direction > 0});
        return true;
    }
    bool inRange = page() == nullptr;
    if (const Moment& moment = *m_player.moment();
        !inRange && moment.hasSteps() && page()->experiment == Experiment::None && !page()->hasQuiz()) {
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
    m_quiz = {};
    if (page()->hasScene())
        m_document.edit(qsay("reset the page"), [&](Scene& scene) { scene = page()->scene; });
    m_document.setCompareWith(page()->compareWith());
    lookWhenReady(*page(), false);
}

void Lecture::setQuizState(const QuizState& state)
{
    const bool turns = std::exchange(m_quiz, state).answered != state.answered;
    if (const Moment& moment = *m_player.moment(); turns && page() != nullptr && moment.hasSteps()) {
        const auto [first, last] = page()->range(moment.walk());
        m_player.goTo(state.answered ? last : first);
        if (!state.answered)
            m_player.adjust([](Viewpoint& view) { view.impartial = true; }, false);
    }
    emit changed();
}

void Lecture::setView(const View& view)
{
    m_view = view;
    emit changed();
}

std::optional<std::pair<MomentPtr, Slide>> Lecture::comingStage() const
{
    MomentPtr moment = m_player.moment();
    const bool answers = quizIsOpen();
    const int last = !moment->hasSteps() ? 0
                     : page() != nullptr ? page()->range(moment->walk()).second
                                         : lastPosition(moment->walk());
    if (!answers && (m_player.position() >= last || (page() != nullptr && page()->experiment != Experiment::None)))
        return std::nullopt;
    if (moment->hasSteps())
        moment = seenFrom(*moment, moment->view.at(moment->walk(), answers ? last : m_player.position() + 1));
    return std::pair(moment, slideAt(*moment, {answers}));
}

Slide Lecture::slideAt(const Moment& moment, const QuizState& quiz) const
{
    if (page() == nullptr)
        return sceneSlide(m_document.scene(), moment, view());
    return pageSlide(*page(), m_document.scene(), moment, view(),
                     QStringLiteral("%1 / %2").arg(m_index + 1).arg(m_lesson.pages.size()), quiz);
}

Page Lecture::currentView() const
{
    const Moment& moment = *m_player.moment();
    const CompareWith& with = m_document.compareWith();
    Page page{.scene = m_document.hasScene() ? m_document.scene() : Scene(), .allScores = with.allScores};
    if (with.pinned)
        page.pinned = *with.pinned;
    page.view = view();
    if (!moment.hasSteps())
        return page;
    page.from = bookmarkAt(moment.walk(), m_player.position());
    page.matrices = moment.view.walk == 1;
    if (moment.isOnMap() != page.view.has(FigureId::Model) && page.view.hasStage())
        page.view = moment.isOnMap() ? View(FigureId::Model) : Page().view;
    else if (moment.isOnMap() && !page.view.has(FigureId::Model)) // other figures show the same token's end
        page.from = {moment.view.playhead.step};
    noteLook(page, moment.view);
    if (moment.hasSite() && (moment.isOnMap() || moment.view.site != moment.trace->mainSite))
        page.site = moment.site().name;
    return page;
}

void Lecture::openView(const Page& view, const OwnFile& file)
{
    m_document.open(view.scene, {file, view.compareWith()});
    lookWhenReady(view, false);
    m_document.whenReady(this, [this] { setView({}); });
}

void Lecture::resumeView(const Page& view)
{
    if (!view.hasScene())
        return;
    m_document.edit(qsay("live edits"), [&](Scene& scene) { scene = view.scene; });
    m_document.setCompareWith(view.compareWith());
    lookWhenReady(view, false);
}

} // namespace attnlab
