#include "ui/export/export_dialog.h"

#include "core/base/limits.h"
#include "ui/editors/controls.h"
#include "ui/figures/figure_kinds.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// Squares behind a picture show where it is transparent.
QPixmap overCheckerboard(const QImage& image)
{
    QPixmap tile(20, 20);
    tile.fill(colour::paper);
    QPainter(&tile).fillRect(0, 0, 10, 10, colour::rule);
    QPainter(&tile).fillRect(10, 10, 10, 10, colour::rule);
    QPixmap result(image.size());
    QPainter painter(&result);
    painter.drawTiledPixmap(result.rect(), tile);
    painter.drawImage(0, 0, image);
    return result;
}

} // namespace

ExportDialog::ExportDialog(MomentPtr moment, const ExportOptions& options, QWidget* parent)
    : QDialog(parent), m_moment(std::move(moment)), m_sizeTyped(options.size.isValid()), m_form(new QFormLayout),
      m_preview(new QLabel), m_message(plainLabel({}, "warning"))
{
    setWindowTitle("Export");
    m_preview->setObjectName("preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_message->setWordWrap(true);
    buildForm(options);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    connect(buttons->addButton("Copy", QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
            [this] { attempt([this] { copyFigure(chosenMoment(), this->options()); }); });
    buttons->addButton("Save…", QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::chooseFile);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* side = new QVBoxLayout;
    side->addLayout(m_form);
    side->addStretch();
    side->addWidget(m_message);
    side->addWidget(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(16);
    layout->addWidget(m_preview, 1);
    layout->addLayout(side);
    resize(parent->width() * 4 / 5, parent->height() * 2 / 3);
}

void ExportDialog::buildForm(const ExportOptions& initial)
{
    const auto changed = [this] { refresh(); };
    const auto addChoice = [&](const QString& label, const QStringList& items, int index) {
        auto* box = new QComboBox;
        box->addItems(items);
        box->setCurrentIndex(index);
        box->setObjectName(label);
        connect(box, &QComboBox::activated, this, changed);
        m_form->addRow(label, box);
        return box;
    };
    const auto addSwitch = [&](const QString& label, bool on) {
        QCheckBox* box = checkBox(label, on, [changed](bool) { changed(); });
        m_form->addRow(QString(), box);
        return box;
    };
    m_form->setVerticalSpacing(10);
    m_view = addChoice("Figure", {}, 0);
    for (const FigureKind& kind : figureKinds())
        if (kind.applies(*m_moment))
            m_view->addItem(kind.title, displayText(kind.name));
    m_view->setCurrentIndex(std::max(0, m_view->findData(displayText(initial.view))));
    m_format = addChoice("Format", {"PNG", "SVG", "PDF", "CSV (the numbers)", "NumPy (the numbers)"}, 0);

    auto* size = new QHBoxLayout;
    for (const auto& [box, value] :
         {std::pair(&m_width, initial.size.width()), std::pair(&m_height, initial.size.height())}) {
        *box = spinBox(value, 16, limits::pixelsPerSide, [this](int) {
            m_sizeTyped = true;
            refresh();
        });
        size->addWidget(*box, 1);
    }
    m_width->setObjectName("width");
    size->insertWidget(1, new QLabel("×"));
    size->addWidget(toolButton("Fit", [this] {
        m_sizeTyped = false;
        refresh();
    }));
    m_form->addRow("Size", size);

    m_title = new QLineEdit(initial.heatmap.title);
    m_title->setCursorPosition(0);
    connect(m_title, &QLineEdit::textEdited, this, changed);
    m_form->addRow("Title", m_title);
    m_values = addChoice("Cells", {"weights", "scores"}, m_moment->view.scores ? 1 : 0);
    m_rows = addChoice("Rows", {"all", "as at the playhead"}, m_moment->view.finished ? 0 : 1);
    m_colours = addChoice("Colours", textList(colourMapNames()), static_cast<int>(m_moment->view.colours));
    m_numbers = addSwitch("Numbers in the cells", initial.heatmap.numbers);
    m_legend = addSwitch("Legend", initial.heatmap.legend);
    m_transparent = addSwitch("Transparent background", initial.transparent);
}

ExportOptions ExportDialog::options() const
{
    return {m_view->currentData().toString().toStdString(),
            m_sizeTyped ? QSize(m_width->value(), m_height->value()) : QSize(),
            {displayText(m_title->text().toStdString()), m_numbers->isChecked(), m_legend->isChecked()},
            m_transparent->isChecked()};
}

MomentPtr ExportDialog::chosenMoment() const
{
    Viewpoint view = m_moment->view;
    view.finished = m_rows->currentIndex() == 0;
    view.scores = m_values->currentIndex() == 1;
    view.colours = static_cast<ColourMap>(m_colours->currentIndex());
    return std::make_shared<const Moment>(m_moment->trace, view);
}

void ExportDialog::resizeEvent(QResizeEvent* event)
{
    QDialog::resizeEvent(event);
    refresh();
}

void ExportDialog::refresh()
{
    const MomentPtr moment = chosenMoment();
    const bool numbersOnly = m_format->currentIndex() >= static_cast<int>(FileFormat::Csv);
    const bool heatmap = options().view == "heatmap" && !numbersOnly;
    for (QWidget* widget : std::initializer_list<QWidget*>{m_title, m_numbers, m_legend})
        m_form->setRowVisible(widget, heatmap);
    m_form->setRowVisible(m_colours, heatmap && !moment->view.scores);
    m_form->setRowVisible(m_values, (heatmap || numbersOnly) && moment->hasSite() && moment->site().hasScores());
    const std::string view = options().view;
    m_form->setRowVisible(m_rows, numbersOnly || figureKind(view).place == FigureKind::Place::Upper || view == "heads");
    m_view->setEnabled(!numbersOnly);
    if (!m_sizeTyped) {
        const QSignalBlocker quietWidth(m_width);
        const QSignalBlocker quietHeight(m_height);
        m_width->setValue(suggestedSize(moment, options()).width());
        m_height->setValue(suggestedSize(moment, options()).height());
    }
    ExportOptions shown = options();
    if (numbersOnly && moment->hasSite())
        shown = {.heatmap = {.legend = false}};
    const qreal density = devicePixelRatioF();
    QPixmap preview = overCheckerboard(
        renderImage(moment, shown, (m_preview->size() - QSize(24, 24)).expandedTo({64, 64}) * density));
    preview.setDevicePixelRatio(density);
    m_preview->setPixmap(preview);
}

void ExportDialog::chooseFile()
{
    const QString suffix = displayText(formatNames()[m_format->currentIndex()]);
    const QString path =
        askSavePath(this, "Export", m_view->currentText() + "." + suffix, suffix.toUpper() + " (*." + suffix + ")");
    if (!path.isEmpty())
        attempt([&] { exportFile(chosenMoment(), options(), path); });
}

void ExportDialog::attempt(const std::function<void()>& work)
{
    try {
        work();
        accept();
    } catch (const Error& error) {
        m_message->setText(error.what());
    }
}

} // namespace attnlab
