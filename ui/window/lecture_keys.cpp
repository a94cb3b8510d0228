#include "ui/editors/picture_view.h"
#include "ui/experiments/experiment_window.h"
#include "ui/window/menus.h"

namespace attnlab {
namespace {

/// A control that was reached by keyboard keeps the keys that work it.
bool worksControl(QObject* control, int key)
{
    if (qobject_cast<QAbstractButton*>(control) != nullptr)
        return key == Qt::Key_Space;
    return qobject_cast<QAbstractSlider*>(control) != nullptr && (key == Qt::Key_Left || key == Qt::Key_Right);
}

class LectureKeys : public QObject {
public:
    LectureKeys(Panes& panes, SceneFiles& files, Presenter& presenter)
        : QObject(&panes), m_panes(panes), m_files(files), m_presenter(presenter)
    {
        QCoreApplication::instance()->installEventFilter(this);
        m_panes.command(qsay("Next stage"), {{"Right"}}, [this] { advance(1); });
        m_panes.command(qsay("Previous stage"), {{"Left"}}, [this] { advance(-1); });
        m_panes.command(qsay("Next step"), {{"Shift+Right"}}, [this] { m_panes.player.stepWhole(1); });
        m_panes.command(qsay("Previous step"), {{"Shift+Left"}}, [this] { m_panes.player.stepWhole(-1); });
        m_panes.command(qsay("Play"), {{"Space"}}, [this] {
            if (m_panes.slide().experiment() != nullptr)
                m_panes.slide().experiment()->togglePlaying();
            else
                m_panes.player.setPlaying(!m_panes.player.isPlaying());
        });
        m_panes.command(qsay("Start"), {{"Home"}}, [this] { m_panes.player.goTo(0); });
        m_panes.command(qsay("Finish"), {{"End"}}, [this] { m_panes.player.goToEnd(); });
        for (int i = 0; i < std::min(sizeOf(scoreFunctions()), 9); ++i)
            m_panes.command(qsay("Score: {score}", scoreLabels()[i]), {{QString::number(i + 1)}},
                            [this, i] { chooseScoreAt(m_panes.document, i); });
        m_panes.command(qsay("All heads"), {{"H"}}, [this] {
            if (m_panes.player.moment()->isLayered())
                m_panes.player.adjust([](Viewpoint& view) { view.overview = !view.overview; }, false);
        });
        m_panes.command(qsay("Whole model"), {{"U"}}, [this] { toggleMap(); });
        m_panes.command(qsay("Next head"), {{"N"}}, [this] { stepSite(1); });
        m_panes.command(qsay("Previous head"), {{"Shift+N"}}, [this] { stepSite(-1); });
        m_panes.command(qsay("Next layer"), {{"L"}}, [this] { stepLayer(1); });
        m_panes.command(qsay("Previous layer"), {{"Shift+L"}}, [this] { stepLayer(-1); });
        m_panes.command(qsay("Ablate or restore this sublayer"), {{"O"}}, [this] { switchSublayer(); });
        m_panes.command(qsay("Next group of controls"), {{"F6"}}, [this] { m_panes.focusNextGroup(); });
        m_panes.command(qsay("Leave"), {{"Esc"}}, [this] { leave(); });
    }

    /// A clicker's press.
    void advance(int direction)
    {
        if (m_presenter.isBlank())
            return m_presenter.setBlank(false);
        const bool moved =
            (m_panes.slide().experiment() != nullptr && m_panes.slide().experiment()->advance(direction)) ||
            m_panes.lecture.advance(direction);
        const bool atEnd = !moved && direction > 0;
        const bool warned = std::exchange(m_warned, atEnd);
        if (const std::optional<CoursePlace> place = placeOf(m_panes.lecture);
            atEnd && place && (warned || !m_panes.lecture.hasLiveEdits()))
            goOnFrom(*place);
        else if (atEnd && place)
            m_panes.announce(qsay("Press again for the next lesson. Your edits in this one are not kept."));
        else if (atEnd && m_panes.showsControls())
            m_panes.announce(qsay("This lesson ends here. Ctrl+K opens another."));
    }

protected:
    /// A clicker's keys step, whatever has the focus.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if ((event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) ||
            !watched->isWidgetType() || QApplication::activeModalWidget() != nullptr)
            return false;
        const QWidget* top = static_cast<QWidget*>(watched)->window();
        while (top->windowType() == Qt::Popup && top->parentWidget() != nullptr)
            top = top->parentWidget()->window();
        if (top != &m_panes.window && top != m_presenter.projector())
            return false;

        const auto* press = static_cast<QKeyEvent*>(event);
        const int key = press->key();
        if (const std::function<void()> own = studentAction(*static_cast<QWidget*>(watched), *press)) {
            event->accept();
            if (event->type() == QEvent::KeyPress)
                own();
            return true;
        }
        if (event->type() == QEvent::ShortcutOverride) {
            const bool kept = worksControl(watched, key);
            event->setAccepted(kept || event->isAccepted());
            return kept;
        }
        if (auto* button = qobject_cast<QToolButton*>(watched); button != nullptr && key == Qt::Key_Return) {
            button->click();
            return true;
        }
        if (key != Qt::Key_PageDown && key != Qt::Key_PageUp)
            return false;
        while (QWidget* popup = QApplication::activePopupWidget())
            popup->close();
        m_panes.focusLecture();
        advance(key == Qt::Key_PageDown ? 1 : -1);
        return true;
    }

private:
    /// What a key does on a lesson's page in place of its command, if anything.
    std::function<void()> studentAction(QWidget& focus, const QKeyEvent& press)
    {
        Lecture& lecture = m_panes.lecture;
        const int key = press.key();
        if (lecture.page() == nullptr || QApplication::activePopupWidget() != nullptr || m_presenter.isBlank() ||
            press.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier))
            return {};
        if (const auto* field = qobject_cast<QLineEdit*>(&focus); field != nullptr && focus.objectName() == "answer" &&
                                                                  field->text().isEmpty() &&
                                                                  (key == Qt::Key_Left || key == Qt::Key_Right))
            return [=, this] { advance(key == Qt::Key_Right ? 1 : -1); };
        if (focus.testAttribute(Qt::WA_InputMethodEnabled))
            return {};
        const bool letter = key >= Qt::Key_A && key <= Qt::Key_Z;
        const bool digit = key >= Qt::Key_0 && key <= Qt::Key_9;
        const bool presenting = m_panes.present->isChecked();
        if (const int count = std::min(sizeOf(lecture.page()->quiz.choices), Quiz::mostChoices);
            lecture.quizIsOpen() && qobject_cast<QAbstractButton*>(&focus) == nullptr) {
            const int now = lecture.quizState().guess;
            const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
            if (const int choice = letter  ? key - Qt::Key_A
                                   : digit ? key - Qt::Key_1
                                   : enter ? now
                                           : -1;
                choice >= 0 && choice < count)
                return [&lecture, choice] { lecture.setQuizState({true, choice}); };
            const int way = key == Qt::Key_Tab || key == Qt::Key_Down     ? 1
                            : key == Qt::Key_Backtab || key == Qt::Key_Up ? -1
                                                                          : 0;
            if (way != 0 && now + way >= 0 && now + way < count)
                return [&lecture, next = now + way] { lecture.setQuizState({false, next}); };
            if ((letter || digit) && !presenting)
                return [] {};
        }
        // A digit types over a selected number. Where the page asks something, only a lecturer switches the score.
        const bool asks = lecture.page()->hasQuiz() || lecture.page()->hasChallenge();
        const bool lecturers =
            (digit && asks && !m_panes.player.moment()->view.selection) || key == Qt::Key_A || key == Qt::Key_S;
        return lecturers && !presenting ? [] {} : std::function<void()>();
    }

    void goOnFrom(const CoursePlace& place)
    {
        const Course course = courseOf(place.lesson);
        if (const int next = indexOf(course.lessons, place.lesson) + 1; next < sizeOf(course.lessons))
            m_files.openCourse({course.name, course.lessons[next]});
        else
            m_files.openLesson(courseEnding(course));
    }

    void stepSite(int direction)
    {
        const Moment& moment = *m_panes.player.moment();
        if (const int count = moment.hasSite() ? sizeOf(moment.trace->sites) : 0; count > 1)
            m_panes.player.openSite((moment.view.site + direction + count) % count);
    }

    void stepLayer(int direction)
    {
        const Moment& moment = *m_panes.player.moment();
        if (!moment.isLayered())
            return;
        const auto layers = static_cast<int>(std::ranges::count_if(moment.trace->sites, [&](const Site& site) {
            return site.part == moment.site().part && site.head == moment.site().head;
        }));
        m_panes.player.openSite(
            moment.trace->siteInLayer(moment.view.site, (moment.site().layer + direction + layers) % layers));
    }

    /// From the map into the part that the playhead is at, and back.
    void toggleMap()
    {
        const Moment& moment = *m_panes.player.moment();
        const std::optional<ModelMap>& map = moment.sheet.map;
        if (!map || moment.view.overview)
            return m_panes.player.openMap();
        const StageKind kind = moment.sheet.plan[std::max(moment.stage(), 0)].kind;
        const bool atOutput = kind != StageKind::Whole && kind != StageKind::Layer && map->logitsPosition >= 0;
        m_panes.player.openPart(kind == StageKind::Tokens || kind == StageKind::Embedding ? map->embeddingPosition
                                : atOutput                                                ? map->logitsPosition
                                                                                          : map->branches[0].position);
    }

    /// The one that the playhead is in, or else the nearest.
    void switchSublayer()
    {
        const Moment& moment = *m_panes.player.moment();
        if (!moment.sheet.spine)
            return;
        const std::vector<Spine::Branch>& branches = moment.sheet.spine->branches;
        const auto branch = std::find_if(branches.begin(), branches.end() - 1, [&](const Spine::Branch& each) {
            return moment.view.playhead.stage <= each.lastStage;
        });
        perform(m_panes.document, moment.sheet.actions.at(branch->name.name));
    }

    /// One thing at each press, so that Esc does not end a presentation by surprise.
    void leave()
    {
        if (m_presenter.isBlank()) {
            m_presenter.setBlank(false);
        } else if (m_panes.cancelJob()) {
            return;
        } else if (m_panes.slide().isZoomed() || m_panes.slide().hasSpotlight()) {
            m_panes.slide().zoom(0);
            m_panes.slide().setSpotlight(false);
        } else if (m_panes.present->isChecked()) {
            m_panes.present->trigger();
        } else {
            m_panes.player.select(std::nullopt);
        }
        m_panes.focusLecture();
    }

    Panes& m_panes;
    SceneFiles& m_files;
    Presenter& m_presenter;
    bool m_warned = false; ///< the last press met the lesson's end
};

} // namespace

std::function<void(int)> addLectureKeys(Panes& panes, SceneFiles& files, Presenter& presenter)
{
    return std::bind_front(&LectureKeys::advance, new LectureKeys(panes, files, presenter));
}

} // namespace attnlab
