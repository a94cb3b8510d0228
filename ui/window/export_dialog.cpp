#include "core/base/limits.h"
#include "core/files/replace_file.h"
#include "ui/document/opened_file.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/export/build.h"
#include "ui/figures/widget_style.h"
#include "ui/window/preview_dialog.h"
#include "ui/window/window_dialogs.h"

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

class ExportDialog : public PreviewDialog {
public:
    ExportDialog(MomentPtr moment, Page shown, ExportOptions options, QWidget* parent)
        : PreviewDialog("Export", parent), m_moment(std::move(moment)), m_shown(std::move(shown)),
          m_initial(std::move(options))
    {
        for (const FigureKind& kind : figureKinds())
            if (kind.applies(*m_moment))
                m_view->addItem(kind.title, displayText(kind.name));
        for (const std::string& view : suitableViews(*m_moment))
            if (figuresOfView(view).size() > 1)
                m_view->addItem(displayText(view).replace("+", " and "), displayText(view));
        m_view->setCurrentIndex(std::max(0, m_view->findData(displayText(m_initial.view))));
        connect(m_preset, &QComboBox::currentIndexChanged, this, [this] { m_sizeTyped = false; });
        m_title->setCursorPosition(0);
        connect(m_title, &QLineEdit::textEdited, this, &ExportDialog::refresh);
        m_carry->setToolTip("Opening the picture then brings the scene back");
        connect(m_buttons->addButton("Copy", QDialogButtonBox::ActionRole), &QPushButton::clicked, this, [this] {
            try {
                copyFigure({chosenMoment()}, this->options());
                accept();
            } catch (const Error& error) {
                m_message->setText(error.what());
            }
        });
        m_view->setFocus();
        resize(parent->width() * 4 / 5, parent->height() * 3 / 4);
    }

    ExportOptions options() const
    {
        return {m_view->currentData().toString().toStdString(),
                m_sizeTyped ? QSize(m_width->value(), m_height->value()) : QSize(),
                {displayText(m_title->text().toStdString()), m_numbers->isChecked(), m_legend->isChecked()},
                m_transparent->isChecked(),
                m_preset->currentIndex(),
                static_cast<Theme>(m_theme->currentIndex())};
    }

protected:
    void refresh() override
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
        m_form->setRowVisible(m_size, !numbersOnly);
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

    void chooseFile() override
    {
        const QString suffix = displayText(formatNames[m_format->currentIndex()]);
        askSavePath(this, "Export", m_view->currentText() + "." + suffix, suffix.toUpper() + " (*." + suffix + ")",
                    [this](const QString& path) { save(path); });
    }

private:
    template <class Control>
    Control* added(const QString& label, Control* control)
    {
        m_form->addRow(label, control);
        return control;
    }

    QComboBox* addChoice(const QString& label, const QStringList& items, int index = 0)
    {
        return added(label, comboBox(label, items, index, [this] { refresh(); }));
    }

    QCheckBox* addSwitch(const QString& label, bool on)
    {
        return added({}, checkBox(label, on, [this](bool) { refresh(); }));
    }

    QSpinBox* sizeBox(int pixels)
    {
        return spinBox(pixels, 16, limits::pixelsPerSide, [this](int) { setSizeTyped(true); });
    }

    void setSizeTyped(bool typed)
    {
        m_sizeTyped = typed;
        refresh();
    }

    MomentPtr chosenMoment() const
    {
        Viewpoint view = m_moment->view;
        view.finished = m_rows->currentIndex() == 0 && !isBuild();
        view.scores = m_values->currentIndex() == 1;
        view.colours = static_cast<ColourMap>(m_colours->currentIndex());
        return std::make_shared<const Moment>(m_moment->trace, view);
    }

    FileFormat format() const { return static_cast<FileFormat>(m_format->currentIndex()); }
    bool isBuild() const { return format() < FileFormat::Csv && m_stages->currentIndex() > 0; }

    void save(const QString& path)
    {
        const Frame frame{chosenMoment()};
        const auto step =
            m_stages->currentIndex() == 1 ? std::optional(frame.moment->view.playhead.step) : std::nullopt;
        const auto carried =
            m_carry->isChecked() && format() <= FileFormat::Svg ? std::optional(m_shown) : std::nullopt;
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

    MomentPtr m_moment;
    Page m_shown;
    ExportOptions m_initial;
    bool m_sizeTyped = m_initial.size.isValid();

    // In the order of the form.
    QComboBox* m_view = addChoice("Figure", {});
    QComboBox* m_format =
        addChoice("Format", {"PNG", "SVG", "PDF", "GIF (animated)", "CSV (the numbers)", "NumPy (the numbers)"});
    QComboBox* m_stages = addChoice("Stages", {"this one", "each of this step", "each of every step"});
    QComboBox* m_preset = addChoice("For", textList(collect(presets(), &Preset::title)), m_initial.preset);
    QSpinBox* m_width = spoken(sizeBox(m_initial.size.width()), "Width", "width");
    QSpinBox* m_height = spoken(sizeBox(m_initial.size.height()), "Height");
    QLayout* m_size =
        added("Size",
              hbox({{m_width, 1}, plainLabel("×"), {m_height, 1}, toolButton("Fit", [this] { setSizeTyped(false); })}));
    QLineEdit* m_title = added("Title", new QLineEdit(m_initial.heatmap.title));
    QComboBox* m_values = addChoice("Cells", {"weights", "scores"}, m_moment->view.scores ? 1 : 0);
    QComboBox* m_rows = addChoice("Rows", {"all", "as at the playhead"}, m_moment->view.finished ? 0 : 1);
    QComboBox* m_colours = addChoice("Colours", textList(colourMapNames), static_cast<int>(m_moment->view.colours));
    QComboBox* m_theme = addChoice("Theme", textList(themeNames).first(static_cast<int>(Theme::Grey)),
                                   static_cast<int>(m_initial.theme));
    QCheckBox* m_numbers = addSwitch("Numbers in the cells", m_initial.heatmap.numbers);
    QCheckBox* m_legend = addSwitch("Legend", m_initial.heatmap.legend);
    QCheckBox* m_transparent = addSwitch("Transparent background", m_initial.transparent);
    QCheckBox* m_carry = addSwitch("Carry the scene", false);
};

} // namespace

void askForExport(QWidget* parent, const MomentPtr& moment, const Page& shown, const ExportOptions& options,
                  const std::function<void(const ExportOptions&)>& exported)
{
    auto* dialog = new ExportDialog(moment, shown, options, parent);
    showDialog(dialog, [=] { exported(dialog->options()); });
}

} // namespace attnlab
