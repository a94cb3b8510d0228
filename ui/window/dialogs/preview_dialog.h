#pragma once

#include "core/files/replace_file.h"
#include "ui/document/job.h"
#include "ui/editors/controls.h"
#include "ui/platform/file_dialogs.h"

namespace attnlab {

/// A form beside a live preview of the file that it will write.
class PreviewDialog : public QDialog {
protected:
    PreviewDialog(const QString& title, QWidget* parent);

    virtual void refresh() = 0;
    virtual void chooseFile() = 0;
    /// Offers "stem.suffix", among the files with that suffix.
    void askPath(const QString& title, const QString& stem, const QString& suffix, const PathChosen& chosen);
    /// Closes once the files that `task` gives are written, or says why they were not. See Job::start.
    template <class Task>
    void write(Task task)
    {
        m_writer.start(
            std::move(task), [this](std::vector<NamedBytes> files) { keep(std::move(files)); }, complain());
    }
    Job::Failed complain() const;
    /// Each adds a row to the form, and refreshes when it changes.
    template <class Control>
    Control* added(const QString& label, Control* control)
    {
        m_form->addRow(label, control);
        return control;
    }
    QComboBox* addChoice(const QString& label, const QStringList& items, int index = 0);
    QCheckBox* addSwitch(const QString& label, bool on);
    /// These start as they were when a file was last written from a dialog of this name.
    void remember(const QString& name, const QList<QWidget*>& controls);

    /// In device pixels.
    QSize previewRoom() const;
    void showPreview(const QImage& picture);
    void resizeEvent(QResizeEvent* event) override;

    QFormLayout* m_form = new QFormLayout;
    QLabel* m_message = paragraph({}, "warning");
    QDialogButtonBox* m_buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    Job m_previewer;

private:
    void keep(std::vector<NamedBytes> files);

    QLabel* m_preview = spoken(new QLabel, qsay("Preview"), "preview");
    Job m_writer;
};

} // namespace attnlab
