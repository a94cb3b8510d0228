#include "core/base/limits.h"
#include "ui/editors/dialogs.h"
#include "ui/export/scene_export.h"
#include "ui/figures/canvas/widget_style.h"
#include "ui/window/dialogs/preview_dialog.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {

struct ExportPreview {
    QImage image;
    bool counts = false; ///< the whole figure has no room for its words
    int pages = 1;
};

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
    ExportDialog(MomentPtr moment, Page shown, Environment environment, ExportOptions options, QWidget* parent)
        : PreviewDialog(qsay("Export"), parent), m_moment(std::move(moment)), m_shown(std::move(shown)),
          m_environment(environment), m_initial(std::move(options))
    {
        for (const FigureKind& kind : figureKinds())
            if (kind.applies(*m_moment))
                addView(kind.id, qsay(kind.title));
        for (const View& view : suitableViews(*m_moment))
            if (!view.isSingle())
                addView(view, displayText(view.label()));
        m_view->setCurrentIndex(std::max(0, indexOf(m_views, m_initial.view)));
        connect(m_preset, &QComboBox::currentIndexChanged, this, [this] { m_sizeTyped = false; });
        // Slides start as all the steps, which is what they are for.
        connect(m_format, &QComboBox::currentIndexChanged, this, [this] {
            if (holdsSlides(format()) && m_stages->currentIndex() == 0)
                m_stages->setCurrentIndex(2);
            if (const int steps = indexOf(m_views, Page().view);
                holdsSlides(format()) && this->options().view == FigureId::Heatmap && steps >= 0)
                m_view->setCurrentIndex(steps);
        });
        remember("export", {m_format, m_preset, m_theme});
        m_form->setRowVisible(m_split, false);
        m_title->setCursorPosition(0);
        connect(m_title, &QLineEdit::textEdited, this, &ExportDialog::refresh);
        m_carry->setToolTip(qsay("Opening the picture then brings the scene back"));
        const auto copy = [this] {
            copyFigure({chosenMoment()}, this->options());
            accept();
        };
        connect(m_buttons->addButton(qsay("Copy"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
                [this, copy] { attempt(copy, complain()); });
        m_view->setFocus();
        resize(parent->width() * 4 / 5, parent->height() * 7 / 8);
    }

    ExportOptions options() const
    {
        const auto ownTitle = [](const QLineEdit* field) {
            return field->text() == field->placeholderText() ? std::nullopt
                                                             : std::optional(displayText(field->text().toStdString()));
        };
        const QRect crop(QPoint(m_crop[2]->value(), m_crop[0]->value()),
                         QPoint(m_crop[3]->value(), m_crop[1]->value()));
        const bool whole = crop.size() == QSize(m_crop[3]->maximum(), m_crop[1]->maximum());
        return {.view = m_views.at(m_view->currentIndex()),
                .size = m_sizeTyped ? QSize(m_width->value(), m_height->value()) : QSize(),
                .heatmap = {.title = displayText(m_title->text().toStdString()),
                            .numbers = m_numbers->isChecked(),
                            .legend = m_legend->isChecked(),
                            .rowTitle = ownTitle(m_rowTitle),
                            .columnTitle = ownTitle(m_columnTitle),
                            .crop = whole ? HeatmapOptions().crop : crop.translated(-1, -1),
                            .fitted = m_fitted->isChecked(),
                            .reachedOnly = m_rows->currentIndex() == 2},
                .transparent = m_transparent->isChecked(),
                .preset = m_preset->currentIndex(),
                .theme = static_cast<Theme>(m_theme->currentIndex()),
                .forExcel = m_excel->isChecked(),
                .withNotes = m_notes->isChecked() && format() == FileFormat::Pptx};
    }

protected:
    void refresh() override
    {
        if (format() == FileFormat::Gif && m_stages->currentIndex() == 0)
            m_stages->setCurrentIndex(2);
        for (const int first : {0, 2})
            m_crop.at(first + 1)->setMinimum(m_crop.at(first)->value());
        const MomentPtr moment = chosenMoment();
        const bool numbersOnly = format() >= FileFormat::Csv;
        if (numbersOnly && !hasNumbers(options().view) && moment->hasSite())
            m_view->setCurrentIndex(indexOf(m_views, View(FigureId::Heatmap)));
        const View view = options().view;
        const bool weightsOnly = numbersOnly && mainFigure(view).numbers == heatmapNumbers;
        const bool heatmap = view == FigureId::Heatmap && !numbersOnly;
        const bool hasAxes = view.has(FigureId::Heatmap) && !numbersOnly;
        const bool hasCells = view.has(FigureId::Heatmap) || view == FigureId::Compare;
        const bool coloured = !numbersOnly && !presets()[m_preset->currentIndex()].grey;
        const bool hasRows = mainFigure(view).place == FigureKind::Place::Upper || view == FigureId::Heads;
        for (const auto& [widget, visible] : std::initializer_list<std::pair<QWidget*, bool>>{
                 {m_stages, !numbersOnly},
                 {m_preset, !numbersOnly && format() != FileFormat::Html},
                 {m_rowTitle, hasAxes},
                 {m_columnTitle, hasAxes},
                 {m_fitted, hasAxes},
                 {m_notes, format() == FileFormat::Pptx},
                 {m_excel, format() == FileFormat::Csv},
                 {m_title, heatmap || (!numbersOnly && !view.isSingle())},
                 {m_values, (hasCells || weightsOnly) && moment->hasSite() && moment->site().numbers.hasScores()},
                 {m_rows, weightsOnly || hasAxes || (hasRows && !isBuild())},
                 {m_colours, hasCells && coloured && !moment->view.scores},
                 {m_theme, coloured},
                 {m_numbers, heatmap},
                 {m_legend, heatmap},
                 {m_transparent, format() < FileFormat::Gif},
                 {m_carry, format() <= FileFormat::Svg}})
            m_form->setRowVisible(widget, visible);
        m_form->setRowVisible(m_size, format() <= FileFormat::Gif);
        for (QLayout* crop : {m_rowCrop, m_columnCrop})
            m_form->setRowVisible(crop, hasAxes || weightsOnly);
        if (!m_sizeTyped) {
            const QSignalBlocker quietWidth(m_width);
            const QSignalBlocker quietHeight(m_height);
            const QSize size = suggestedSize({moment}, options(), format());
            m_width->setValue(size.width());
            m_height->setValue(size.height());
        }
        ExportOptions shown = options();
        if (weightsOnly)
            shown = {.heatmap = {.legend = false, .crop = shown.heatmap.crop}};
        m_previewer.start([=, kind = format(), split = splits(),
                           room = previewRoom()] { return previewOf(moment, shown, kind, split, room); },
                          [this](const ExportPreview& preview) { takePreview(preview); }, complain());
    }

    void chooseFile() override
    {
        askPath(qsay("Export"), m_view->currentText(), displayText(formatNames[m_format->currentIndex()]),
                [this](const QString& path) { save(path); });
    }

private:
    void addView(const View& view, const QString& title)
    {
        m_views.push_back(view);
        m_view->addItem(title);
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
        const SceneExport request{chosenMoment(), m_shown,
                                  static_cast<SceneExport::Stages>(isBuild() ? m_stages->currentIndex() : 0), splits(),
                                  m_carry->isChecked() && format() <= FileFormat::Svg};
        write([=, chosen = options(), environment = m_environment] {
            return exportBuild(sceneBuild(request, chosen, formatOf(path), environment), chosen, path);
        });
    }

    bool maySplit() const { return options().view.has(FigureId::Heatmap) && format() <= FileFormat::Pdf && !isBuild(); }
    bool splits() const { return maySplit() && m_split->isChecked(); }

    /// An axis's title starts as its own, which is also its hint.
    QLineEdit* addAxisTitle(const QString& label, const std::optional<QString>& chosen, SiteAxis Site::*axis)
    {
        const QString own = m_moment->hasSite() ? displayText((m_moment->site().*axis).meaning) : "";
        auto* field = added(label, spoken(new QLineEdit(chosen.value_or(own)), label, label));
        field->setPlaceholderText(own);
        connect(field, &QLineEdit::textEdited, this, &ExportDialog::refresh);
        return field;
    }

    /// The first and last row, and the first and last column.
    std::array<QSpinBox*, 4> cropBoxes()
    {
        const QRect whole(0, 0, m_moment->hasSite() ? m_moment->site().numbers.cols() : 0,
                          m_moment->hasSite() ? m_moment->site().numbers.rows() : 0);
        const QRect crop = m_initial.heatmap.crop.intersects(whole) ? m_initial.heatmap.crop & whole : whole;
        const auto box = [this](const QString& name, int place, int count) {
            return spoken(spinBox(place + 1, 1, std::max(count, 1), [this](int) { refresh(); }), name, name);
        };
        return {box(qsay("First row"), crop.top(), whole.height()),
                box(qsay("Last row"), crop.bottom(), whole.height()),
                box(qsay("First column"), crop.left(), whole.width()),
                box(qsay("Last column"), crop.right(), whole.width())};
    }

    QLayout* addCrop(const QString& label, int first)
    {
        return added(label, hbox({{m_crop.at(first), 1}, plainLabel(qsay("to")), {m_crop.at(first + 1), 1}}, 6));
    }

    static Work<ExportPreview> previewOf(MomentPtr moment, ExportOptions options, FileFormat format, bool split,
                                         QSize room)
    {
        ExportPreview preview{.counts = !holdsSlides(format) && countedAxes({moment}, options, format)};
        Frame frame{moment};
        if (holdsSlides(format))
            frame.slide = Slide{options.view, options.heatmap.title};
        if (split) {
            options.size = checkedSize(frame, options, FileFormat::Png);
            const Build build = tiledBuild(moment, options, FileFormat::Png);
            frame = build.entries.front().frame();
            preview.pages = sizeOf(build.entries);
        }
        preview.image = renderImage(frame, options, room);
        co_return preview;
    }

    void takePreview(const ExportPreview& preview)
    {
        showPreview(overCheckerboard(preview.image));
        m_form->setRowVisible(m_split, maySplit() && preview.counts);
        m_message->setText(!preview.counts ? ""
                           : splits()      ? qsay("This is the first of {pages} pages.", preview.pages)
                           : maySplit()    ? qsay("This size has no room for every word, so an axis counts positions. "
                                                     "Crop it, or take several pages.")
                                        : qsay("This size has no room for every word, so an axis counts positions."));
    }

    MomentPtr m_moment;
    Page m_shown;
    Environment m_environment;
    ExportOptions m_initial;
    std::vector<View> m_views; ///< that the first choice offers
    bool m_sizeTyped = m_initial.size.isValid();

    // In the order of the form.
    QComboBox* m_view = addChoice(qsay("Figure"), {});
    QComboBox* m_format =
        addChoice(qsay("Format"), {"PNG", "SVG", "PDF", qsay("GIF (animated)"), qsay("web page"), "PowerPoint",
                                   qsay("CSV (the numbers)"), qsay("NumPy (the numbers)")});
    QComboBox* m_stages =
        addChoice(qsay("Stages"), {qsay("this one"), qsay("each of this step"), qsay("each of every step")});
    QComboBox* m_preset =
        addChoice(qsay("For"), textList(collect(presets(), [](const Preset& preset) { return say(preset.title); })),
                  m_initial.preset);
    QSpinBox* m_width = spoken(sizeBox(m_initial.size.width()), qsay("Width"), "width");
    QSpinBox* m_height = spoken(sizeBox(m_initial.size.height()), qsay("Height"));
    QLayout* m_size = added(
        qsay("Size"),
        hbox({{m_width, 1}, plainLabel("×"), {m_height, 1}, toolButton(qsay("Fit"), [this] { setSizeTyped(false); })}));
    QLineEdit* m_title = added(qsay("Title"), new QLineEdit(m_initial.heatmap.title));
    QLineEdit* m_rowTitle = addAxisTitle(qsay("Row title"), m_initial.heatmap.rowTitle, &Site::queries);
    QLineEdit* m_columnTitle = addAxisTitle(qsay("Column title"), m_initial.heatmap.columnTitle, &Site::keys);
    std::array<QSpinBox*, 4> m_crop = cropBoxes();
    QLayout* m_rowCrop = addCrop(qsay("Crop rows"), 0);
    QLayout* m_columnCrop = addCrop(qsay("Crop columns"), 2);
    QCheckBox* m_split = addSwitch(qsay("Several pages, with every word"), false);
    QComboBox* m_values = addChoice(qsay("Cells"), {qsay("weights"), qsay("scores")}, m_moment->view.scores ? 1 : 0);
    QComboBox* m_rows = addChoice(qsay("Rows"), {qsay("all"), qsay("as at the playhead"), qsay("only those reached")},
                                  m_initial.heatmap.reachedOnly ? 2
                                  : m_moment->view.finished     ? 0
                                                                : 1);
    QComboBox* m_colours =
        addChoice(qsay("Colours"), textList(labelsOf(colourMapTerms)), static_cast<int>(m_moment->view.colours));
    QComboBox* m_theme = addChoice(qsay("Theme"), textList(labelsOf(themeTerms)).first(static_cast<int>(Theme::Grey)),
                                   static_cast<int>(m_initial.theme));
    QCheckBox* m_numbers = addSwitch(qsay("Numbers in the cells"), m_initial.heatmap.numbers);
    QCheckBox* m_legend = addSwitch(qsay("Legend"), m_initial.heatmap.legend);
    QCheckBox* m_fitted = addSwitch(qsay("Fit the scale to the numbers"), m_initial.heatmap.fitted);
    QCheckBox* m_excel = addSwitch(qsay("For Excel, so that accents stay"), m_initial.forExcel);
    QCheckBox* m_transparent = addSwitch(qsay("Transparent background"), m_initial.transparent);
    QCheckBox* m_notes = addSwitch(qsay("Each stage’s sentence as speaker’s notes"), m_initial.withNotes);
    QCheckBox* m_carry = addSwitch(qsay("Carry the scene"), false);
};

} // namespace

void askForExport(QWidget* parent, const MomentPtr& moment, const Page& shown, const Environment& environment,
                  const ExportOptions& options, const std::function<void(const ExportOptions&)>& exported)
{
    auto* dialog = new ExportDialog(moment, shown, environment, options, parent);
    showDialog(dialog, [=] { exported(dialog->options()); });
}

} // namespace attnlab
