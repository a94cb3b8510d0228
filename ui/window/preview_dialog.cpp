#include "ui/window/preview_dialog.h"

#include "ui/editors/controls.h"
#include "ui/window/busy_bar.h"

#include <QtWidgets>

namespace attnlab {

PreviewDialog::PreviewDialog(const QString& title, QWidget* parent)
    : QDialog(parent), m_form(new QFormLayout), m_message(plainLabel({}, "warning")),
      m_buttons(new QDialogButtonBox(QDialogButtonBox::Cancel)), m_preview(new QLabel)
{
    setWindowTitle(title);
    m_form->setVerticalSpacing(8);
    m_preview->setObjectName("preview");
    m_preview->setAccessibleName("Preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_message->setWordWrap(true);
    m_buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    m_buttons->addButton("Save…", QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(m_buttons, &QDialogButtonBox::accepted, this, &PreviewDialog::chooseFile);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, &m_writer, &Job::cancel);
    connect(&m_writer, &Job::busyChanged, this, [this] { m_buttons->setEnabled(!m_writer.isBusy()); });

    auto* side = new QVBoxLayout;
    side->addLayout(m_form);
    side->addStretch();
    side->addWidget(m_message);
    side->addWidget(new BusyBar(m_writer, "Exporting", [this] { m_writer.cancel(); }));
    side->addWidget(m_buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(16);
    layout->addWidget(m_preview, 1);
    layout->addLayout(side);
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
