#include "tests/bench/window_bench.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/window/bars/look.h"
#include "ui/window/launch.h"

#include <QtWidgets>

#include <benchmark/benchmark.h>

// Whole processes: the time to the first picture, and what a paused program uses.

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

/// Opens the window as the program does, on the first example or on MODEL TEXT. It returns only if that fails.
void showFirstPicture(const std::vector<std::string>& arguments)
try {
    qAddPreRoutine([] {
        static FirstPictureWatcher watcher;
        QCoreApplication::instance()->installEventFilter(&watcher);
    });
    runWindow(arguments.empty() ? exampleScene(firstExample) : trainedScene(arguments.at(0), arguments.at(1)), {});
} catch (const Error& error) {
    qWarning("%s", error.what());
}

void firstPicture(benchmark::State& state, const QStringList& arguments, double limit)
{
    std::vector<double> milliseconds;
    while (state.KeepRunning()) {
        QElapsedTimer timer;
        timer.start();
        if (QProcess::execute(QCoreApplication::applicationFilePath(), QStringList(launchFlag) + arguments) != 0) {
            state.SkipWithError("the window did not open");
            return;
        }
        milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    state.counters["first_picture_ms"] = milliseconds[milliseconds.size() / 2];
    state.counters["limit"] = limit;
}

void pausedProgram(benchmark::State& state)
{
    QProcess program;
    program.start(ATTNLAB_PROGRAM, QStringList());
    QThread::sleep(3);
    const double before = processField(program.processId(), "schedstat", 0);
    while (state.KeepRunning())
        QThread::sleep(3);
    state.counters["busy_ms"] = (processField(program.processId(), "schedstat", 0) - before) / 1e6;
    state.counters["resident_MB"] = residentMegabytes(program.processId());
    program.kill();
    program.waitForFinished();
}

BENCHMARK_CAPTURE(firstPicture, example, QStringList(), 300)->Iterations(9);
BENCHMARK_CAPTURE(firstPicture, translator, QStringList({defaultTranslator, firstSentence}), 300)->Iterations(9);
BENCHMARK_CAPTURE(firstPicture, t5Small,
                  QStringList({"google-t5/t5-small", "translate English to French: The black cat sleeps."}), 2000)
    ->Iterations(3);
BENCHMARK(pausedProgram)->Iterations(1);

} // namespace

double processField(qint64 process, const char* file, int index)
{
    QFile numbers(QStringLiteral("/proc/%1/%2").arg(process).arg(file));
    return numbers.open(QIODevice::ReadOnly) ? numbers.readAll().split(' ').value(index).toDouble() : 0;
}

double residentMegabytes(qint64 process)
{
    return processField(process, "statm", 1) * 4096 / 1e6;
}

} // namespace attnlab

int main(int argc, char** argv)
{
    using namespace attnlab;
    if (argc >= 2 && std::string_view(argv[1]) == launchFlag) {
        showFirstPicture({argv + 2, argv + argc});
        return 1;
    }
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    applyApplicationLook();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
