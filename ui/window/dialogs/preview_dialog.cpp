#include "ui/window/dialogs/preview_dialog.h"

#include "ui/editors/dialogs.h"
#include "ui/window/bars/bars.h"
#include "ui/window/bars/look.h"

namespace attnlab {

PreviewDialog::PreviewDialog(const QString& title, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(title);
    m_form->setVerticalSpacing(5);
    m_form->setHorizontalSpacing(8);
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    connect(m_buttons, &QDialogButtonBox::accepted, this, &PreviewDialog::chooseFile);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, &m_writer, &Job::cancel);
    connect(&m_writer, &Job::busyChanged, this, [this] { m_buttons->setEnabled(!m_writer.isBusy()); });

    QWidget* busy = busyBar(m_writer, qsay("Exporting"), [this] { m_writer.cancel(); });
    // On a low screen, a long form scrolls.
    auto* scroller = new QScrollArea;
    scroller->setWidget(holding(vbox({m_form, spring}, 0, {0, 0, 4, 0}), "page"));
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFixedWidth(qRound(25.5 * std::max(13.0, 0.82 * windowEm(parent->size()))));
    m_message->setMaximumWidth(scroller->width());
    setLayout(hbox({{m_preview, 1}, vbox({{scroller, 1}, m_message, busy, m_buttons})}, 16));
    m_buttons->addButton(qsay("Save…"), QDialogButtonBox::AcceptRole)->setDefault(true); // once it is in the dialog
}

void PreviewDialog::askPath(const QString& title, const QString& stem, const QString& suffix, const PathChosen& chosen)
{
    askSavePath(this, title, stem + "." + suffix, suffix.toUpper() + " (*." + suffix + ")", chosen);
}

void PreviewDialog::keep(std::vector<NamedBytes> files)
{
    QStringList paths;
    for (const NamedBytes& file : files)
        paths << QString::fromStdU16String(file.path.u16string());
    askToReplace(this, paths, [this, paths, all = std::make_shared<const std::vector<NamedBytes>>(std::move(files))] {
        const auto save = [&] {
            replaceFiles(*all);
            handOver(paths);
            accept();
        };
        attempt(save, complain());
    });
}

Job::Failed PreviewDialog::complain() const
{
    return [this](const QString& cause) { m_message->setText(cause); };
}

QComboBox* PreviewDialog::addChoice(const QString& label, const QStringList& items, int index)
{
    return added(label, comboBox(label, items, index, [this] { refresh(); }));
}

QCheckBox* PreviewDialog::addSwitch(const QString& label, bool on)
{
    return added({}, checkBox(label, on, [this](bool) { refresh(); }));
}

void PreviewDialog::remember(const QString& name, const QList<QWidget*>& controls)
{
    for (int i = 0; QWidget * control : controls) {
        const auto* box = qobject_cast<QComboBox*>(control);
        const char* property = box != nullptr ? "currentIndex" : control->metaObject()->userProperty().name();
        const QString key = name + "/" + QString::number(i++);
        if (const QVariant kept = QSettings().value(key);
            kept.isValid() && (box == nullptr || (kept.toInt() >= 0 && kept.toInt() < box->count())))
            control->setProperty(property, kept);
        connect(this, &QDialog::accepted, control, [=] { QSettings().setValue(key, control->property(property)); });
    }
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
