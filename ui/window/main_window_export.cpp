#include "ui/editors/controls.h"
#include "ui/editors/copy_matrix.h"
#include "ui/export/export_dialog.h"
#include "ui/export/progress_dialog.h"
#include "ui/export/worksheet_dialog.h"
#include "ui/window/main_window.h"
#include "ui/window/side_column.h"

#include <QtWidgets>

namespace attnlab {

void MainWindow::addExportCommands(QMenu& menu)
{
    QAction* figure = command("Export a figure, slides or a GIF…", {{"Ctrl+E"}}, [this] { showExportDialog(); });
    figure->setIconText("Export");
    m_topActions << figure;
    const QList<QAction*> lesson{
        command("Lesson as a PDF, a slide for each stage…", {}, [this] { exportLesson(false); }),
        command("Lesson as a PDF, a slide for each page…", {}, [this] { exportLesson(true); })};
    connect(&m_lecture, &Lecture::changed, this, [this, lesson] {
        for (QAction* action : lesson)
            action->setEnabled(m_lecture.hasLesson());
    });
    menu.addActions(QList{figure} + lesson);
    menu.addAction(command("Worksheet…", {}, [this] {
        focusLecture();
        m_document.settle();
        if (askForWorksheet(this, m_player))
            announce("The worksheet is saved", false);
    }));
    menu.addSeparator();
    menu.addAction(command("Copy the figure", {{"Ctrl+Shift+C"}}, [this] { copyCurrentFigure(); }));
    for (int i = 0; i < sizeOf(notationNames()); ++i)
        menu.addAction(command("Copy the matrix as " + displayText(notationNames()[i]), {}, [this, i] {
            try {
                QGuiApplication::clipboard()->setText(QString::fromStdString(
                    matrixText(chosenMatrix(m_player), static_cast<Notation>(i), m_player.moment()->view.decimals)));
                announce(m_player.moment()->view.selection ? "The selected number’s matrix is on the clipboard"
                                                           : "The heatmap’s numbers are on the clipboard",
                         false);
            } catch (const Error& error) {
                announce(error.what(), true);
            }
        }));
}

std::string MainWindow::exportedView() const
{
    return m_stage->isHidden() ? m_lecture.view() : m_side->upperFigure();
}

void MainWindow::showExportDialog()
{
    focusLecture();
    m_document.settle();
    m_player.setPlaying(false);
    if (!m_player.moment()->hasSteps()) {
        announce("There is nothing to export yet.", true);
        return;
    }
    const ExportOptions first{.view = exportedView(), .heatmap = {.title = displayText(m_document.trace()->title)}};
    ExportDialog dialog(withFinished(m_player.moment(), true), m_lecture.currentView(), m_export.value_or(first), this);
    if (dialog.exec() == QDialog::Accepted) {
        m_export = dialog.options();
        announce("Exported", false);
    }
}

void MainWindow::copyCurrentFigure()
{
    m_document.settle();
    try {
        // The figure as it is on screen; before the first stage that would be blank, so it is the finished one.
        copyFigure({withFinished(m_player.moment(), m_player.position() == 0)},
                   m_export.value_or(ExportOptions{.view = exportedView()}));
        announce("The figure is on the clipboard", false);
    } catch (const Error& error) {
        announce(error.what(), true);
    }
}

void MainWindow::exportLesson(bool endsOnly)
{
    const QString path = askSavePath(this, "Export the lesson", "lesson.pdf", "PDF (*.pdf)");
    const auto work = [&]() -> Work<> {
        Work<Build> pages =
            lessonBuild(m_lecture.withLiveEdits(), m_document.environment(), m_player.moment()->view, endsOnly);
        const Build build = co_await pages;
        Work<QStringList> writing = exportBuild(build, {.preset = m_export ? m_export->preset : 0}, path);
        co_await writing;
    };
    m_files.attempt("The lesson was not exported.", [&] {
        if (!path.isEmpty() && withProgress(this, work()))
            announce("Exported", false);
    });
}

} // namespace attnlab
