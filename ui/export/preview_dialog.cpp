#include "ui/export/preview_dialog.h"

#include "core/base/error.h"
#include "ui/editors/controls.h"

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

    auto* side = new QVBoxLayout;
    side->addLayout(m_form);
    side->addStretch();
    side->addWidget(m_message);
    side->addWidget(m_buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(16);
    layout->addWidget(m_preview, 1);
    layout->addLayout(side);
}

void PreviewDialog::attempt(const std::function<bool()>& work)
{
    try {
        if (work())
            accept();
    } catch (const Error& error) {
        m_message->setText(error.what());
    }
}

QSize PreviewDialog::previewRoom() const
{
    return (m_preview->size() - QSize(24, 24)).expandedTo({64, 64}) * devicePixelRatioF();
}

void PreviewDialog::showPreview(QPixmap picture)
{
    picture.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(picture);
}

void PreviewDialog::resizeEvent(QResizeEvent* event)
{
    QDialog::resizeEvent(event);
    refresh();
}

} // namespace attnlab
