#include "core/files/replace_file.h"
#include "tests/ui/window_fixture.h"

#include <atomic>
#include <future>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

/// Each test runs with threads and without. No job is waited for, and none is heard from while it is held: so any
/// work is as slow as a test needs, on any machine.
class BothModes : public testing::WithParamInterface<bool>, private QObject {
protected:
    BothModes()
    {
        jobSettings() = {GetParam(), 0};
        qApp->installEventFilter(this);
    }
    ~BothModes() override { jobSettings() = m_usual; }

    /// Lets the jobs run until `reached`.
    void runUntil(const std::function<bool()>& reached)
    {
        m_held = false;
        for (const QPointer<QObject>& job : std::exchange(m_unheard, {}))
            if (job != nullptr)
                QCoreApplication::postEvent(job, new QEvent(QEvent::User));
        EXPECT_TRUE(QTest::qWaitFor(reached, 120000));
        m_held = true;
    }

private:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const bool held = m_held && qobject_cast<Job*>(watched) != nullptr &&
                          (event->type() == QEvent::User || event->type() == QEvent::Timer);
        if (held && event->type() == QEvent::User)
            m_unheard.emplace_back(watched);
        return held;
    }

    JobSettings m_usual = jobSettings();
    bool m_held = true;
    std::vector<QPointer<QObject>> m_unheard;
};

class Jobs : public BothModes, public testing::Test {
protected:
    struct Counts {
        std::atomic<int> begun = 0;
        std::atomic<int> alive = 0;
        std::atomic<int> mostAlive = 0;
    };

    /// Work that never ends, and counts how many of its kind have begun and are not destroyed yet.
    static Work<int> endless(std::shared_ptr<Counts> counts)
    {
        counts->mostAlive = std::max<int>(counts->mostAlive, ++counts->alive);
        const auto gone = qScopeGuard([&] { --counts->alive; });
        for (++counts->begun;;)
            co_yield Progress{3, 10};
    }

    void start(Job& on, const std::function<Work<int>()>& task)
    {
        on.start(
            task, [this](int result) { heard << QString::number(result); },
            [this](const QString& cause) { heard << cause; });
    }

    std::shared_ptr<Counts> counts = std::make_shared<Counts>();
    QStringList heard;
    Job job;
};

TEST_P(Jobs, WorkRunsWhereTheModeSaysAndAFailureGivesItsCause)
{
    start(job, []() -> Work<int> { co_return QThread::currentThread() == qApp->thread() ? 0 : 1; });
    EXPECT_TRUE(job.isBusy());
    runUntil([&] { return !job.isBusy(); });
    start(job, []() -> Work<int> {
        co_yield Progress{};
        refuse("no such luck");
    });
    runUntil([&] { return !job.isBusy(); });
    EXPECT_EQ(heard, (QStringList{GetParam() ? "1" : "0", "no such luck"}));
}

TEST_P(Jobs, CancelEndsWorkThatReportedItsProgress)
{
    start(job, [counts = counts] { return endless(counts); });
    runUntil([&] { return job.progress().done == 3; });
    job.cancel();
    EXPECT_FALSE(job.isBusy());
    runUntil([&] { return counts->alive == 0; });
    EXPECT_TRUE(heard.isEmpty());
}

TEST_P(Jobs, TheLatestRequestWinsAndTheOthersDoNotPileUp)
{
    for (int i = 1; i <= 200; ++i) {
        start(job, [counts = counts] { return endless(counts); });
        if (i % 50 == 0)
            runUntil([&] { return job.progress().done == 3; });
    }
    start(job, []() -> Work<int> { co_return 7; });
    runUntil([&] { return !job.isBusy(); });
    EXPECT_EQ(heard, QStringList("7"));
    EXPECT_EQ(counts->mostAlive, 1);
    EXPECT_EQ(counts->alive, 0);
}

TEST_P(Jobs, AResultThatIsOnItsWayIsDroppedOnceItIsStale)
{
    start(job, [counts = counts]() -> Work<int> { co_return ++counts->begun; });
    if (GetParam()) {
        ASSERT_TRUE(QTest::qWaitFor([&] { return counts->begun == 1; }, 120000));
    }
    start(job, []() -> Work<int> { co_return 7; });
    runUntil([&] { return !job.isBusy(); });
    EXPECT_EQ(heard, QStringList("7"));
}

TEST_P(Jobs, AJobIsDestroyedWithoutWaitingForItsSlice)
{
    std::promise<void> destroyed;
    auto doomed = std::make_unique<Job>();
    start(*doomed, [counts = counts, gate = destroyed.get_future().share(), threads = GetParam()]() -> Work<int> {
        ++counts->alive;
        const auto gone = qScopeGuard([&] { --counts->alive; });
        if (threads)
            gate.wait();
        for (;;)
            co_yield Progress{};
    });
    runUntil([&] { return counts->alive == 1; });
    doomed.reset();
    destroyed.set_value();
    runUntil([&] { return counts->alive == 0; });
    EXPECT_TRUE(heard.isEmpty());
}

class SlowWindow : public BothModes, public LectureWindow {
protected:
    void SetUp() override
    {
        LectureWindow::SetUp();
        finish();
    }

    void finish()
    {
        runUntil([&] { return !document.isBusy(); });
    }

    QWidget& bar(QWidget& parent, const QString& doing)
    {
        const auto bars = parent.findChildren<QFrame*>();
        return **std::ranges::find(bars, doing, &QWidget::accessibleName);
    }

    void openTwoPages()
    {
        lecture.open(
            {"Two", {{.scene = example("black-cat")}, {.scene = example("pooling"), .from = {0, "normalize"}}}});
        finish();
    }

    void trigger(const QString& text)
    {
        const QList<QAction*> actions = window.actions();
        (*std::ranges::find(actions, text, &QAction::text))->trigger();
    }

    Lecture& lecture = window.lecture();
};

TEST_P(SlowWindow, ASlowPageShowsItsProgressAndThenItsOwnPlayhead)
{
    openTwoPages();
    press(Qt::Key_PageDown, Qt::ControlModifier);
    EXPECT_EQ(document.trace(), nullptr);
    EXPECT_TRUE(QTest::qWaitFor([&] { return bar(window, "Computing").isVisible(); }, 120000));
    press(Qt::Key_PageDown);
    finish();
    EXPECT_FALSE(bar(window, "Computing").isVisible());
    EXPECT_EQ(lecture.pageIndex(), 1);
    EXPECT_EQ(stageName(), "normalize");
}

TEST_P(SlowWindow, ASlowPageCanBeCancelledTriedAgainAndLeft)
{
    openTwoPages();
    press(Qt::Key_PageDown, Qt::ControlModifier);
    bar(window, "Computing").findChild<QToolButton*>("Cancel")->click();
    EXPECT_FALSE(document.isBusy());
    EXPECT_THAT(document.problem().message.toStdString(), HasSubstr("cancelled"));
    press(Qt::Key_R);
    finish();
    EXPECT_EQ(stageName(), "normalize");

    lecture.turnTo(0);
    finish();
    lecture.turnTo(1);
    press(Qt::Key_PageUp, Qt::ControlModifier);
    finish();
    EXPECT_EQ(document.trace()->title, example("black-cat").title);
    EXPECT_EQ(player.position(), 0);
}

TEST_P(SlowWindow, AValidEditSurvivesAnInvalidOneTypedRightAfterIt)
{
    select({"keys", 0, 0});
    for (const auto& [text, key] : {std::pair("7", Qt::Key_Tab), std::pair("-1e3", Qt::Key_Tab)}) {
        if (window.findChild<QWidget*>("cellEditor") == nullptr)
            press(Qt::Key_Return);
        type(text);
        press(key);
    }
    press(Qt::Key_Escape);
    select({"query", 0, 0});
    press(Qt::Key_Return);
    type("1e30");
    finish(); // a part of the number is accepted
    type("8");
    press(Qt::Key_Tab);
    finish();
    EXPECT_EQ(document.scene().numbers("keys").middleRows(0, 1), (Matrix{{7, -1000}}));
    EXPECT_EQ(document.scene().numbers("states"), example("black-cat").numbers("states"));
    EXPECT_TRUE(child("message").isVisible());
}

TEST_P(SlowWindow, EditsThatWereNeverComputedAreRefusedAndUndoneOneByOne)
{
    for (const auto& [row, value] : {std::pair(1, 5.0), std::pair(2, 7.0), std::pair(0, 1.7e308)})
        document.edit("type", [row = row, value = value](Scene& scene) { (*scene.find("keys"))(row, 0) = value; });
    finish();
    EXPECT_TRUE(child("message").isVisible());
    EXPECT_EQ(player.moment()->sheet.value({"keys", 2, 0}), 7);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(document.scene().numbers("keys")(1, 0), 5);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_FALSE(document.isModified());
}

TEST_P(SlowWindow, EscapeGoesBackToWhatIsOnScreen)
{
    press(Qt::Key_3);
    finish();
    const Scene shown = document.scene();
    for (const auto& [key, modifiers] :
         {std::pair(Qt::Key_2, Qt::NoModifier), std::pair(Qt::Key_Z, Qt::ControlModifier),
          std::pair(Qt::Key_0, Qt::NoModifier)}) {
        press(key, modifiers);
        EXPECT_TRUE(document.isBusy());
        press(Qt::Key_Escape);
        EXPECT_FALSE(document.isBusy());
        EXPECT_EQ(document.scene(), shown);
        EXPECT_FALSE(document.compareWith().any());
    }
}

TEST_P(SlowWindow, TheFileChosenLastIsTheOneThatOpens)
{
    for (const char* name : {"pooling", "godoy-dot"})
        window.files().openPath(
            QString::fromStdString(sourcePath(fmt::format("resources/examples/{}.json", name)).string()));
    settle();
    EXPECT_EQ(document.scene(), example("black-cat"));
    runUntil([&] { return document.scene() != example("black-cat"); });
    EXPECT_EQ(document.scene(), example("godoy-dot"));
    EXPECT_NE(document.trace(), nullptr);
}

TEST_P(SlowWindow, SavingWaitsUntilTheEditIsKnownToBeGood)
{
    const QString path = folder.filePath("scene.json");
    document.save(path);
    press(Qt::Key_3);
    document.edit("type",
                  [](Scene& scene) { scene.put("states", Matrix(scene.numbers("states").rows(), 2, 1.7e308)); });
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(readScene(path.toStdString()), example("black-cat"));
    finish();
    EXPECT_EQ(readScene(path.toStdString()), document.scene());
    EXPECT_EQ(document.scene().attention.score.kind, "cosine");
}

TEST_P(SlowWindow, ALessonIsExportedFromItsDialog)
{
    openTwoPages();
    trigger("Export the lesson: web page, PowerPoint or PDF…");
    emit asked().findChild<QDialogButtonBox*>()->accepted();
    answer(folder.filePath("lesson.html"));
    runUntil([&] { return child<QLabel>("message").text() == "Exported"; });
    EXPECT_GT(QFileInfo(folder.filePath("lesson.html")).size(), 1000);
}

TEST_P(SlowWindow, ThePreviewOfAnImportFollowsTheLatestChoice)
{
    replaceFile(folder.filePath("weights.csv").toStdString(), "0.2,0.8,0\n0.5,0.5,0\n");
    window.files().openPath(folder.filePath("weights.csv"));
    runUntil([] { return QApplication::activeModalWidget() != nullptr; });
    auto* accept = asked().findChild<QPushButton*>("accept");
    for (int i = 0; i < 3; ++i)
        asked().findChild<QCheckBox*>("Transpose")->click();
    EXPECT_FALSE(accept->isEnabled());
    runUntil([&] { return accept->isEnabled(); });
    accept->click();
    runUntil([&] { return document.scene() != example("black-cat"); });
    EXPECT_EQ(weightsOf(document.scene()), (Matrix{{0.2, 0.5}, {0.8, 0.5}, {0, 0}}));
}

TEST_P(SlowWindow, AWorksheetIsPreviewedAndSaved)
{
    trigger("Worksheet…");
    runUntil([] { return !asked().findChild<QLabel*>("preview")->pixmap().isNull(); });
    emit asked().findChild<QDialogButtonBox*>()->accepted();
    answer(folder.filePath("sheet.pdf"));
    answer(folder.filePath("key.pdf"));
    runUntil([] { return QApplication::activeModalWidget() == nullptr; });
    EXPECT_GT(QFileInfo(folder.filePath("sheet.pdf")).size(), 1000);
    EXPECT_GT(QFileInfo(folder.filePath("key.pdf")).size(), 1000);
}

TEST_P(SlowWindow, LiveTrainingStartsAfreshAfterManyResetsAndGoesWhenItIsClosed)
{
    trigger("Train live…");
    const QPointer<QWidget> training = &child("training");
    const auto hit = [&](const char* button) { training->findChild<QToolButton*>(button)->click(); };
    for (int i = 0; i < 50; ++i) {
        hit("Train");
        hit("Reset");
    }
    for (int i = 0; i < 3; ++i)
        hit("One step");
    runUntil([&] { return child<QLabel>("status").text().simplified().startsWith("step 3 of"); });
    training->close();
    runUntil([&] { return training == nullptr; });
}

TEST_P(SlowWindow, ATraceIsLetGoWhenItsPageIsLeft)
{
    openTwoPages();
    const std::weak_ptr<const Trace> first = document.trace(); // and with it, any model that it holds
    press(Qt::Key_PageDown, Qt::ControlModifier);
    runUntil([&] { return !document.isBusy() && first.expired(); });
}

TEST_P(SlowWindow, TheWindowClosesInTheMiddleOfEveryJob)
{
    auto other = std::make_unique<MainWindow>(programEnvironment());
    other->show();
    Autosave& autosave = other->files().startAutosave(folder.filePath("unsaved"));
    other->document().open(example("translator"));
    other->document().markUnsaved();
    autosave.flush();
    other->files().openPath(QString::fromStdString(sourcePath("resources/lessons/1-why.json").string()));
    for (QAction* action : other->actions())
        if (QStringList{"Train live…", "Why √d…", "Examples…"}.contains(action->text()))
            action->trigger();
    other->findChild<QToolButton*>("Train")->click();
    EXPECT_TRUE(other->document().isBusy());
    other.reset();
    runUntil([&] { return QDir(folder.filePath("unsaved")).isEmpty(); });
    press(Qt::Key_3);
    finish();
    EXPECT_EQ(document.scene().attention.score.kind, "cosine");
}

std::string modeName(const testing::TestParamInfo<bool>& info)
{
    return info.param ? "threads" : "slices";
}
INSTANTIATE_TEST_SUITE_P(, Jobs, testing::Bool(), modeName);
INSTANTIATE_TEST_SUITE_P(, SlowWindow, testing::Bool(), modeName);

} // namespace
} // namespace attnlab::test
