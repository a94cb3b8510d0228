#include "ui/window/export_dialog.h"

#include "core/base/limits.h"
#include "core/files/replace_file.h"
#include "ui/document/carried_scene.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/export/build.h"
#include "ui/figures/widget_style.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// Squares behind a picture show where it is transparent.
QImage overCheckerboard(const QImage& image)
{
    QImage tile(20, 20, QImage::Format_RGB32);
    tile.fill(windowStyle().paper);
    QPainter(&tile).fillRect(0, 0, 10, 10, windowStyle().rule);
    QPainter(&tile).fillRect(10, 10, 10, 10, windowStyle().rule);
    QImage result(image.size(), QImage::Format_RGB32);
    QPainter painter(&result);
    painter.fillRect(result.rect(), tile);
    painter.drawImage(0, 0, image);
    return result;
}

} // namespace

ExportDialog::ExportDialog(MomentPtr moment, Page shown, const ExportOptions& options, QWidget* parent)
    : PreviewDialog("Export", parent), m_moment(std::move(moment)), m_shown(std::move(shown)),
      m_sizeTyped(options.size.isValid())
{
    buildForm(options);
    connect(m_buttons->addButton("Copy", QDialogButtonBox::ActionRole), &QPushButton::clicked, this, [this] {
        try {
            copyFigure({chosenMoment()}, this->options());
            accept();
        } catch (const Error& error) {
            m_message->setText(error.what());
        }
    });
    resize(parent->width() * 4 / 5, parent->height() * 3 / 4);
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

    m_view = addChoice("Figure", {}, 0);
    for (const FigureKind& kind : figureKinds())
        if (kind.applies(*m_moment))
            m_view->addItem(kind.title, displayText(kind.name));
    for (const std::string& view : suitableViews(*m_moment))
        if (figuresOfView(view).size() > 1)
            m_view->addItem(displayText(view).replace("+", " and "), displayText(view));
    m_view->setCurrentIndex(std::max(0, m_view->findData(displayText(initial.view))));
    m_format =
        addChoice("Format", {"PNG", "SVG", "PDF", "GIF (animated)", "CSV (the numbers)", "NumPy (the numbers)"}, 0);
    m_stages = addChoice("Stages", {"this one", "each of this step", "each of every step"}, 0);
    m_preset = addChoice("For", {}, 0);
    for (const Preset& preset : presets())
        m_preset->addItem(preset.title);
    m_preset->setCurrentIndex(initial.preset);
    connect(m_preset, &QComboBox::currentIndexChanged, this, [this] { m_sizeTyped = false; });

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
    m_width->setAccessibleName("Width");
    m_height->setAccessibleName("Height");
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
    m_theme = addChoice("Theme", textList(themeNames()).mid(0, static_cast<int>(Theme::Grey)),
                        static_cast<int>(initial.theme));
    m_numbers = addSwitch("Numbers in the cells", initial.heatmap.numbers);
    m_legend = addSwitch("Legend", initial.heatmap.legend);
    m_transparent = addSwitch("Transparent background", initial.transparent);
    m_carry = addSwitch("Carry the scene", false);
    m_carry->setToolTip("Opening the picture then brings the scene back");
}

ExportOptions ExportDialog::options() const
{
    return {m_view->currentData().toString().toStdString(),
            m_sizeTyped ? QSize(m_width->value(), m_height->value()) : QSize(),
            {displayText(m_title->text().toStdString()), m_numbers->isChecked(), m_legend->isChecked()},
            m_transparent->isChecked(),
            m_preset->currentIndex(),
            static_cast<Theme>(m_theme->currentIndex())};
}

FileFormat ExportDialog::format() const
{
    return static_cast<FileFormat>(m_format->currentIndex());
}

bool ExportDialog::isBuild() const
{
    return format() < FileFormat::Csv && m_stages->currentIndex() > 0;
}

MomentPtr ExportDialog::chosenMoment() const
{
    Viewpoint view = m_moment->view;
    view.finished = m_rows->currentIndex() == 0 && !isBuild();
    view.scores = m_values->currentIndex() == 1;
    view.colours = static_cast<ColourMap>(m_colours->currentIndex());
    return std::make_shared<const Moment>(m_moment->trace, view);
}

void ExportDialog::refresh()
{
    if (format() == FileFormat::Gif && m_stages->currentIndex() == 0)
        m_stages->setCurrentIndex(2);
    const MomentPtr moment = chosenMoment();
    const bool numbersOnly = format() >= FileFormat::Csv;
    const std::string view = options().view;
    const bool heatmap = view == "heatmap" && !numbersOnly;
    const bool hasCells = view.ends_with("heatmap") || view == "compare";
    const bool coloured = !numbersOnly && !presets()[m_preset->currentIndex()].grey;
    const bool hasRows = figuresOfView(view)[0]->place == FigureKind::Place::Upper || view == "heads";
    for (const auto& [widget, visible] : std::initializer_list<std::pair<QWidget*, bool>>{
             {m_stages, !numbersOnly},
             {m_preset, !numbersOnly},
             {m_title, heatmap || (!numbersOnly && figuresOfView(view).size() > 1)},
             {m_values, (hasCells || numbersOnly) && moment->hasSite() && moment->site().numbers.hasScores()},
             {m_rows, numbersOnly || (hasRows && !isBuild())},
             {m_colours, hasCells && coloured && !moment->view.scores},
             {m_theme, coloured},
             {m_numbers, heatmap},
             {m_legend, heatmap},
             {m_transparent, format() < FileFormat::Gif},
             {m_carry, format() <= FileFormat::Svg}})
        m_form->setRowVisible(widget, visible);
    m_view->setEnabled(!numbersOnly);
    if (!m_sizeTyped) {
        const QSignalBlocker quietWidth(m_width);
        const QSignalBlocker quietHeight(m_height);
        const QSize size = suggestedSize({moment}, options(), format());
        m_width->setValue(size.width());
        m_height->setValue(size.height());
    }
    ExportOptions shown = options();
    if (numbersOnly && moment->hasSite())
        shown = {.heatmap = {.legend = false}};
    m_previewer.start([frame = Frame{moment}, shown,
                       room = previewRoom()]() -> Work<QImage> { co_return renderImage(frame, shown, room); },
                      [this](const QImage& image) { showPreview(overCheckerboard(image)); }, complain());
}

void ExportDialog::chooseFile()
{
    const QString suffix = displayText(formatNames()[m_format->currentIndex()]);
    askSavePath(this, "Export", m_view->currentText() + "." + suffix, suffix.toUpper() + " (*." + suffix + ")",
                [this](const QString& path) { save(path); });
}

void ExportDialog::save(const QString& path)
{
    const Frame frame{chosenMoment()};
    const auto step = m_stages->currentIndex() == 1 ? std::optional(frame.moment->view.playhead.step) : std::nullopt;
    const auto carried = m_carry->isChecked() && format() <= FileFormat::Svg ? std::optional(m_shown) : std::nullopt;
    write([=, chosen = options(), build = isBuild()]() mutable -> Work<QStringList> {
        chosen.carried = carried ? carriedText(*carried) : "";
        if (build || formatOf(path) == FileFormat::Gif) {
            Build stages = stageBuild(frame.moment, chosen.view, step);
            co_return co_await exportBuild(std::move(stages), chosen, path);
        }
        const FileFormat kind = formatOf(path);
        const QByteArray bytes = within(path.toStdString(), [&] { return renderFile(frame, chosen, kind); });
        co_yield Progress{}; // the last chance to cancel
        replaceFile(path.toStdU16String(), bytes.toStdString());
        co_return QStringList(path);
    });
}

} // namespace attnlab
