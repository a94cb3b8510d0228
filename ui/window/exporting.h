#pragma once

#include "ui/export/render.h"
#include "ui/window/panes.h"

namespace attnlab {

/// The commands that make files and fill the clipboard from what is on screen.
class Exporting : public QObject {
public:
    explicit Exporting(Panes& panes);

    /// The first opens the export dialog.
    void addCommands(QMenu& menu);

private:
    /// It runs once the trace is there, and a refusal is shown.
    QAction* command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run);
    void showExportDialog();
    void exportLesson(const QString& path, bool endsOnly);

    Panes& m_panes;
    std::optional<ExportOptions> m_options; ///< as last chosen for this scene
    Job m_job;
};

} // namespace attnlab
