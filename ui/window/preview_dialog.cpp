#include "ui/window/preview_dialog.h"

#include "ui/window/bars.h"

namespace attnlab {

PreviewDialog::PreviewDialog(const QString& title, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(title);
    m_form->setVerticalSpacing(8);
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    connect(m_buttons, &QDialogButtonBox::accepted, this, &PreviewDialog::chooseFile);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, &m_writer, &Job::cancel);
    connect(&m_writer, &Job::busyChanged, this, [this] { m_buttons->setEnabled(!m_writer.isBusy()); });

    QWidget* busy = busyBar(m_writer, "Exporting", [this] { m_writer.cancel(); });
    setLayout(hbox({{m_preview, 1}, vbox({m_form, spring, m_message, busy, m_buttons})}, 16));
    m_buttons->addButton("Save…", QDialogButtonBox::AcceptRole)->setDefault(true); // once it is in the dialog
}

Job::Failed PreviewDialog::complain() const
{
    return [this](const QString& cause) { m_message->setText(cause); };
}

QSize PreviewDialog::previewRoom() const
{
    return (m_preview->size() - QSize(24, 24)).expandedTo({64, 64}) * devicePixelRatioF();
}

void PreviewDialog::showPreview(const QImage& picture)
{
    QPixmap shown = QPixmap::fromImage(picture);
    shown.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(shown);
}

void PreviewDialog::resizeEvent(QResizeEvent* event)
{
    QDialog::resizeEvent(event);
    refresh();
}

} // namespace attnlab
