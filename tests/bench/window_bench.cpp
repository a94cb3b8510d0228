#include "core/scene/edits.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/window/launch.h"
#include "ui/window/look.h"
#include "ui/window/main_window.h"

#include <QTest>
#include <QtWidgets>

#include <benchmark/benchmark.h>

// The real window at 1920 × 1080. The memory and processor figures are read from /proc, so they need Linux.

namespace attnlab {
namespace {

constexpr const char* launchFlag = "--report-first-picture";

/// Ends the process once the stage has been painted and shown.
class FirstPictureWatcher : public QObject {
protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && watched->objectName() == "stage")
            QTimer::singleShot(0, [] { std::_Exit(0); });
        return false;
    }
};

std::unique_ptr<MainWindow> lectureWindow()
{
    Scene scene = exampleScene(firstExample);
    resizeAxis(scene, axis::keyWidth, 8);
    resizeAxis(scene, axis::queryWidth, 8);
    setSentence(scene, "the small black cat that sat on the red mat sleeps .", 1);
    randomize(scene, 1);
    auto window = std::make_unique<MainWindow>();
    window->document().open(scene);
    window->resize(1920, 1080);
    window->show();
    if (!QTest::qWaitForWindowExposed(window.get()))
        refuse("the window did not appear");
    return window;
}

/// Times each call with the painting that follows it, and reports the 99th percentile beside the mean.
void measureFrames(benchmark::State& state, const std::function<void(int)>& change)
{
    std::vector<double> milliseconds;
    while (state.KeepRunning()) {
        QElapsedTimer timer;
        timer.start();
        change(sizeOf(milliseconds));
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents();
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    state.counters["p99_ms"] = milliseconds[milliseconds.size() * 99 / 100];
}

void editToRepaint(benchmark::State& state)
{
    const auto window = lectureWindow();
    Document& document = window->document();
    window->player().goTo(12);
    measureFrames(state, [&](int i) {
        document.edit(
            "drag",
            [&](Scene& scene) {
                setNumber(scene, {"keys", 3, 2}, 0.1 * (i % 30));
            },
            1);
        document.settle();
    });
}

void animationFrame(benchmark::State& state)
{
    const auto window = lectureWindow();
    measureFrames(state, [&](int i) { window->player().scrub(i % 432 / 36.0); });
}

void firstPicture(benchmark::State& state)
{
    while (state.KeepRunning())
        if (QProcess::execute(QCoreApplication::applicationFilePath(), {launchFlag}) != 0)
            state.SkipWithError("the window did not open");
}

void pausedProgram(benchmark::State& state)
{
    QProcess program;
    program.start(ATTNLAB_PROGRAM, QStringList());
    const auto field = [&](const char* name, int index) {
        QFile file(QStringLiteral("/proc/%1/%2").arg(program.processId()).arg(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll().split(' ').value(index).toDouble() : 0;
    };
    QThread::sleep(3);
    const double before = field("schedstat", 0);
    while (state.KeepRunning())
        QThread::sleep(3);
    state.counters["busy_ms"] = (field("schedstat", 0) - before) / 1e6;
    state.counters["resident_MB"] = field("statm", 1) * 4096 / 1e6;
    program.kill();
    program.waitForFinished();
}

void traceFifteenWords(benchmark::State& state)
{
    const Scene scene =
        trainedScene(defaultTranslator, "My brother and I bought a small black cat at the old market last week.");
    evaluate(scene, programEnvironment());
    while (state.KeepRunning())
        benchmark::DoNotOptimize(evaluate(scene, programEnvironment()).sheet({.step = 1}));
}

BENCHMARK(firstPicture)->Iterations(10)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(pausedProgram)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(editToRepaint)->Iterations(300)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(animationFrame)->Iterations(864)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(traceFifteenWords)->UseRealTime()->Unit(benchmark::kMillisecond);

} // namespace
} // namespace attnlab

int main(int argc, char** argv)
{
    using namespace attnlab;
    if (argc == 2 && std::string_view(argv[1]) == launchFlag) {
        qAddPreRoutine([] {
            static FirstPictureWatcher watcher;
            QCoreApplication::instance()->installEventFilter(&watcher);
        });
        runWindow(exampleScene(firstExample), {});
        return 1;
    }
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    applyApplicationLook();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
