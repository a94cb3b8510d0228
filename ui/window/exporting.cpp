
#include "ui/editors/clipboard.h"
#include "ui/editors/dialogs.h"
#include "ui/export/build.h"
#include "ui/window/menus.h"
#include "ui/window/window_dialogs.h"

namespace attnlab {
namespace {

class Exporting : public QObject {
public:
    Exporting(Panes& panes, QMenu& menu) : QObject(&panes), m_panes(panes)
    {
        panes.watch(m_job, "Exporting", [this] { m_job.cancel(); });
        connect(&panes.document, &Document::replaced, this, [this] { m_options.reset(); });

        QAction* figure = command("Export a figure, slides or a GIF…", {{"Ctrl+E"}}, [this] { showExportDialog(); });
        figure->setIconText("Export");
        menu.addAction(figure);
        for (const bool endsOnly : {false, true}) {
            const QString unit = endsOnly ? "page…" : "stage…";
            QAction* action = m_panes.command("Lesson as a PDF, a slide for each " + unit, {}, [this, endsOnly] {
                askSavePath(&m_panes.window, "Export the lesson", "lesson.pdf", "PDF (*.pdf)",
                            [this, endsOnly](const QString& path) { exportLesson(path, endsOnly); });
            });
            connect(&m_panes.lecture, &Lecture::changed, this,
                    [this, action] { action->setEnabled(m_panes.lecture.hasLesson()); });
            menu.addAction(action);
        }
        menu.addAction(command("Worksheet…", {}, [this] {
            askForWorksheet(&m_panes.window, m_panes.player, [this] { m_panes.announce("The worksheet is saved"); });
        }));
        menu.addSeparator();
        menu.addAction(command("Copy link", {{"Ctrl+Shift+L"}}, [this] {
            copyLink(&m_panes.window, m_panes.lecture, [this] { m_panes.announce("The link is on the clipboard"); });
        }));
        menu.addAction(command("Copy the figure", {{"Ctrl+Shift+C"}}, [this] {
            // The figure as it is on screen; before the first stage that would be blank, so it is the finished one.
            copyFigure({withFinished(m_panes.player.moment(), m_panes.player.position() == 0)},
                       m_options.value_or(ExportOptions{.view = m_panes.shownView()}));
            m_panes.announce("The figure is on the clipboard");
        }));
        for (int i = 0; i < sizeOf(notationNames); ++i)
            menu.addAction(command("Copy the matrix as " + displayText(notationNames[i]), {}, [this, i] {
                const Viewpoint& view = m_panes.player.moment()->view;
                QGuiApplication::clipboard()->setText(QString::fromStdString(
                    matrixText(chosenMatrix(m_panes.player), static_cast<Notation>(i), view.decimals)));
                m_panes.announce(view.selection ? "The selected number’s matrix is on the clipboard"
                                                : "The heatmap’s numbers are on the clipboard");
            }));
    }

private:
    /// It runs once the trace is there, and a refusal is shown.
    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run)
    {
        return m_panes.command(text, keys, [this, run] {
            m_panes.focusLecture();
            m_panes.document.whenReady(this, [this, run] {
                if (const std::string cause = refusalOf(run); !cause.empty())
                    m_panes.warn(QString::fromStdString(cause));
            });
        });
    }

    void showExportDialog()
    {
        m_panes.player.setPlaying(false);
        const MomentPtr moment = m_panes.player.moment();
        if (!moment->hasSteps())
            refuse("There is nothing to export yet.");
        const ExportOptions first{.view = m_panes.shownView(), .heatmap = {.title = displayText(moment->trace->title)}};
        askForExport(&m_panes.window, withFinished(moment, true), m_panes.lecture.currentView(),
                     m_options.value_or(first), [this](const ExportOptions& chosen) {
                         m_options = chosen;
                         m_panes.announce("Exported");
                     });
    }

    void exportLesson(const QString& path, bool endsOnly)
    {
        const ExportOptions options{.preset = m_options ? m_options->preset : 0};
        const auto writing = [=, lesson = m_panes.lecture.withLiveEdits(), environment = m_panes.document.environment(),
                              look = m_panes.player.moment()->view]() -> Work<QStringList> {
            Build build = co_await lessonBuild(lesson, environment, look, endsOnly);
            co_return co_await exportBuild(std::move(build), options, path);
        };
        m_job.start(
            writing,
            [this](const QStringList& paths) {
                handOver(paths);
                m_panes.announce("Exported");
            },
            reporter(&m_panes.window, "The lesson was not exported."));
    }

    Panes& m_panes;
    std::optional<ExportOptions> m_options; ///< as last chosen for this scene
    Job m_job;
};

} // namespace

void addExportCommands(Panes& panes, QMenu& menu)
{
    new Exporting(panes, menu);
}

} // namespace attnlab
