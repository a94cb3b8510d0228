#include "ui/editors/clipboard.h"
#include "ui/export/build.h"
#include "ui/platform/places.h"
#include "ui/window/dialogs/window_dialogs.h"
#include "ui/window/menus.h"

namespace attnlab {
namespace {

class Exporting : public QObject {
public:
    Exporting(Panes& panes, QMenu& menu) : QObject(&panes), m_panes(panes)
    {
        connect(&panes.document, &Document::replaced, this, [this] { m_options.reset(); });

        QAction* figure = command(qsay("Export this scene: figure, slides or web page…"), {{"Ctrl+E"}},
                                  [this] { showExportDialog(); });
        figure->setIconText(qsay("Export"));
        menu.addAction(figure);
        QAction* lesson =
            command(qsay("Export the lesson: web page, PowerPoint or PDF…"), {}, [this] { showLessonDialog(); });
        lesson->setIconText(qsay("Export…"));
        connect(&m_panes.lecture, &Lecture::changed, this,
                [this, lesson] { lesson->setEnabled(m_panes.lecture.hasLesson()); });
        menu.addAction(lesson);
        menu.addAction(command(qsay("Worksheet…"), {}, [this] {
            askForWorksheet(&m_panes.window, m_panes.lecture,
                            [this] { m_panes.announceFile(qsay("The worksheet is saved")); });
        }));
        menu.addSeparator();
        menu.addAction(command(qsay("Copy link"), {{"Ctrl+Shift+L"}}, [this] {
            copyLink(&m_panes.window, m_panes.lecture, [this] { m_panes.announce(qsay("It is on the clipboard")); });
        }));
        menu.addAction(command(qsay("Copy the figure"), {{"Ctrl+Shift+C"}}, [this] {
            // The figure as it is on screen; before the first stage that would be blank, so it is the finished one.
            copyFigure({withFinished(m_panes.player.moment(), m_panes.player.position() == 0)},
                       m_options.value_or(ExportOptions{.view = m_panes.shownView()}));
            m_panes.announce(inBrowser() ? qsay("The figure was handed to the browser’s clipboard")
                                         : qsay("The figure is on the clipboard"));
        }));
        for (int i = 0; i < sizeOf(notationNames); ++i)
            menu.addAction(command(qsay("Copy the matrix as {notation}", displayText(notationNames[i])), {}, [this, i] {
                const Viewpoint& view = m_panes.player.moment()->view;
                const QString done = view.selection ? qsay("The selected number’s matrix is on the clipboard")
                                                    : qsay("The heatmap’s numbers are on the clipboard");
                writeClipboard(this,
                               QString::fromStdString(
                                   matrixText(chosenMatrix(m_panes.player), static_cast<Notation>(i), view.decimals)),
                               [this, done](bool written) {
                                   written ? m_panes.announce(done)
                                           : m_panes.warn(qsay("The browser keeps its clipboard from this page."));
                               });
            }));
    }

private:
    /// It runs once the trace is there, and a refusal is shown.
    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run)
    {
        return m_panes.command(text, keys, [this, run] {
            m_panes.focusLecture();
            m_panes.document.whenReady(this, [this, run] { attempt(run, std::bind_front(&Panes::warn, &m_panes)); });
        });
    }

    void showExportDialog()
    {
        m_panes.player.setPlaying(false);
        const MomentPtr moment = m_panes.player.moment();
        if (!moment->hasSteps() && m_panes.lecture.page() != nullptr)
            return showLessonDialog();
        if (!moment->hasSteps())
            refuse("There is nothing to export yet.");
        const ExportOptions first{.view = m_panes.shownView(), .heatmap = {.title = displayText(moment->trace->title)}};
        askForExport(&m_panes.window, withFinished(moment, true), m_panes.lecture.currentView(),
                     m_panes.document.environment(), m_options.value_or(first), [this](const ExportOptions& chosen) {
                         m_options = chosen;
                         m_panes.announceFile(qsay("Exported"));
                     });
    }

    void showLessonDialog()
    {
        m_panes.player.setPlaying(false);
        askForLessonExport(&m_panes.window, m_panes.lecture, [this](const QString& warnings) {
            warnings.isEmpty() ? m_panes.announceFile(qsay("Exported"))
                               : m_panes.warn(qsay("Exported, but look at {warnings}", warnings));
        });
    }

    Panes& m_panes;
    std::optional<ExportOptions> m_options; ///< as last chosen for this scene
};

} // namespace

void addExportCommands(Panes& panes, QMenu& menu)
{
    new Exporting(panes, menu);
}

} // namespace attnlab
