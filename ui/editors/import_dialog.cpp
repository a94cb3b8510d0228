#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/formats/import/import.h"
#include "core/text/unicode.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/figures/heatmap/heatmap_plot.h"

namespace attnlab {

/// What some choices make of a file.
struct ImportPreview {
    ReadOptions read;
    std::shared_ptr<const WeightFile> file; ///< as read with those; null if it cannot be
    Import import;
    std::shared_ptr<const Trace> trace; ///< null if there is an error
    std::string error;
    std::optional<OpenQuestion> question;
    std::vector<ImportPreview> readings; ///< for the question's first answers
};

namespace {

using ByteSource = std::function<std::string()>;

constexpr int mostReadingsShown = 3;

void answer(const OpenQuestion& question, int index, ReadOptions& read, std::string& axes)
{
    (question.about == OpenQuestion::About::Axes    ? axes
     : question.about == OpenQuestion::About::Array ? read.array
                                                    : read.emptyRows) = question.answers[index];
}

/// It reads the file unless the preview has it already.
Work<ImportPreview> previewing(ImportPreview preview, std::string name, ByteSource bytes, ImportOptions options)
{
    try {
        if (!preview.file)
            preview.file = std::make_shared<const WeightFile>(parseWeightFile(bytes(), preview.read));
        co_yield Progress{};
        preview.import = importWeights(*preview.file, options, name);
        const Environment environment;
        preview.trace = std::make_shared<const Trace>(
            co_await evaluation(std::make_shared<const Scene>(preview.import.scene), environment));
    } catch (const OpenQuestion& question) {
        preview.question = question;
    } catch (const Error& error) {
        preview.error = error.what();
    }
    co_return preview;
}

/// The same, with each reading if there are several.
Work<ImportPreview> previewingEach(ImportPreview known, std::string name, ByteSource bytes, ImportOptions options)
{
    Work<ImportPreview> first = previewing(known, name, bytes, options);
    ImportPreview preview = co_await first;
    for (int i = 0; preview.question && i < std::min(sizeOf(preview.question->answers), mostReadingsShown); ++i) {
        ImportPreview answered{preview.read, preview.file};
        answer(*preview.question, i, answered.read, options.axes);
        Work<ImportPreview> reading = previewing(answered, name, bytes, options);
        preview.readings.push_back(co_await reading);
    }
    co_return preview;
}

/// The first matrix of the second sentence, if there is one: that is where readings differ.
void showWeights(HeatmapPlot& plot, const ImportPreview& preview, bool second)
{
    if (!preview.trace)
        return;
    const auto stacks = preview.import.scene.imported.stacks();
    const int site = second && stacks.size() > 1 ? sizeOf(stacks[0].matrices) : 0;
    // A small matrix sets its own, larger type.
    const SiteNumbers& weights = preview.trace->sites[site].numbers;
    const bool few = std::max(weights.rows(), weights.cols()) <= 10;
    Viewpoint view{.finished = true, .heatmap = {.em = few ? 0 : std::max(14.0, 1.0 * plot.fontInfo().pixelSize())}};
    view.site = site;
    view.playhead.step = site > 0 ? stacks[0].rows() : 0;
    plot.setMoment(std::make_shared<const Moment>(preview.trace, view));
}

/// A name is kept as its bytes, since what is shown may be cut short.
void offerChoices(QComboBox& box, const std::vector<std::string>& choices, const std::string& chosen)
{
    box.clear();
    for (const std::string& choice : choices)
        box.addItem(displayText(shortened(choice, 40)).replace(',', ", "), QByteArray::fromStdString(choice));
    box.setCurrentIndex(box.findData(QByteArray::fromStdString(chosen)));
}

std::string chosenIn(const QComboBox& box)
{
    return box.currentData().toByteArray().toStdString();
}

class ImportDialog : public QDialog {
public:
    ImportDialog(std::string name, ByteSource bytes, Scene scene, const std::string& matrix, Job::Failed failed,
                 QWidget* parent)
        : QDialog(parent), m_name(std::move(name)), m_bytes(std::move(bytes)), m_scene(std::move(scene)),
          m_failed(std::move(failed))
    {
        setObjectName("import");
        setWindowTitle(qsay("Import"));
        m_form->setVerticalSpacing(10);
        m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
        if (matrix.empty())
            m_target->addItem(qsay("attention weights"));
        for (const InputSpec& spec : layoutOf(m_scene).inputs)
            if (spec.kind != InputSpec::Kind::Words && (matrix.empty() || matrix == spec.key))
                m_target->addItem(displayText(say("{name} of this scene", spec.asTerm().label())),
                                  QByteArray::fromStdString(spec.key));
        addLabelField(qsay("Rows"), m_queries);
        addLabelField(qsay("Columns"), m_keys);

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Cancel)->setIcon({});
        m_accept = buttons->addButton(qsay("Open"), QDialogButtonBox::AcceptRole);
        m_accept->setObjectName("accept");
        m_accept->setDefault(true);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

        const QSize room = parent->window()->size();
        QLabel* heading = paragraph(displayText(shortened(m_name, 60)), "heading");
        QWidget* side = holding(vbox({heading, m_summary, 6, m_form, 6, m_note, spring, buttons}, 10, {}));
        side->setFixedWidth(std::max(330, room.width() * 27 / 100));
        setLayout(hbox({{m_plot, 1}, {m_choice, 1}, side}, 16, {12, 16, 16, 16}));
        resize(std::max(840, room.width() * 7 / 10), std::max(480, room.height() * 3 / 5));
        m_choice->hide();
        showControls();
        request(Job::forABlink);
    }

    /// The file could not be read even once. The dialog has then closed, and the failure is reported.
    bool hasFailed() const { return !m_opened && !m_reader.isBusy(); }
    const ImportPreview& preview() const { return m_preview; }
    /// The key of the input that is to be replaced; empty if the numbers open as weights.
    std::string matrix() const { return chosenIn(*m_target); }

private:
    /// A typed sentence, or the text of a file, which the field then only names.
    struct LabelField {
        QLineEdit* field = nullptr;
        QWidget* line = nullptr;
        std::string text;
    };

    QComboBox* addChoice(const QString& label, const std::function<void()>& chosen)
    {
        QComboBox* box = comboBox(label, {}, -1, [this, chosen] {
            chosen();
            request();
        });
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_form->addRow(plainLabel(label, "muted"), box);
        return box;
    }

    QCheckBox* addSwitch(const QString& label, std::optional<bool>* choice = nullptr)
    {
        QCheckBox* box = checkBox(label, false, [this, choice](bool on) {
            if (choice != nullptr)
                *choice = on;
            request();
        });
        m_form->addRow(box);
        return box;
    }

    void addLabelField(const QString& caption, LabelField& labels)
    {
        labels.field = spoken(new QLineEdit, caption, caption);
        labels.field->setPlaceholderText(qsay("type a sentence"));
        connect(labels.field, &QLineEdit::textEdited, this, [this, &labels](const QString& text) {
            labels.text = text.toStdString();
            labels.field->setPlaceholderText(qsay("type a sentence"));
            request();
        });
        QToolButton* file = toolButton(
            qsay("File…"), [this, &labels] { readLabelFile(labels); },
            qsay("A text file with a label on each line, or a sentence on each line"));
        labels.line = holding(
            hbox({{labels.field, 1}, spoken(file, qsay("{caption} from a file", caption), caption + " file")}, -1, {}));
        m_form->addRow(plainLabel(caption, "muted"), labels.line);
    }

    void readLabelFile(LabelField& labels)
    {
        askOpenPath(this, qsay("Labels"), allFiles(), [this, &labels](const QString& path) {
            try {
                labels.text = readText(path.toStdU16String());
                labels.field->clear();
                labels.field->setPlaceholderText(displayText(QFileInfo(path).fileName().toStdString()));
                request();
            } catch (const Error& error) {
                m_note->setText(displayText(error.what()));
            }
        });
    }

    void request(Job::Patience patience = Job::briefly)
    {
        m_accept->setEnabled(false);
        const ImportOptions options{m_axes, m_transpose->isChecked(), m_trim->isChecked(), m_queries.text, m_keys.text,
                                    true};
        const ImportPreview known = m_parsed.read == m_read ? m_parsed : ImportPreview{m_read};
        m_reader.start([=, name = m_name, bytes = m_bytes] { return previewingEach(known, name, bytes, options); },
                       [this](ImportPreview preview) { present(std::move(preview)); },
                       [this](const QString& cause) { present({.error = cause.toStdString()}); }, patience);
    }

    void present(ImportPreview preview)
    {
        showReadings(preview);
        m_offered = preview.question && preview.question->about == OpenQuestion::About::Array
                        ? preview.question->answers
                        : std::vector<std::string>();
        if (preview.question)
            preview.error = withCapital(preview.question->cause) + ".";
        if (!preview.file && !preview.question && !m_opened) {
            reject();
            return m_failed(QString::fromStdString(m_name) + ": " + QString::fromStdString(preview.error));
        }
        m_opened = true;
        if (preview.file)
            m_parsed = {preview.read, preview.file};
        // After an error the last good picture and choices stay, so that the user can go back.
        if (preview.trace || !m_preview.file)
            m_preview = std::move(preview);
        else
            m_preview.error = preview.error;
        if (m_preview.error.empty() && !matrix().empty())
            m_preview.error = refusalOf(
                [&, tried = m_scene]() mutable { loadInput(tried, matrix(), m_preview.import.scene.imported); });
        showControls();
        showWeights(*m_plot, m_preview, false);
    }

    void showControls()
    {
        const WeightFile nothing;
        const WeightFile& file = m_preview.file ? *m_preview.file : nothing;
        const bool asWeights = matrix().empty();
        offerChoices(*m_array, m_offered.empty() ? file.arrays : m_offered,
                     m_read.array.empty() ? file.choices.array : m_read.array);
        offerChoices(*m_axisOrder, file.parts.empty() ? std::vector<std::string>() : axisChoices(file.parts[0]),
                     m_axes.empty() ? m_preview.import.axes : m_axes);
        for (QComboBox* box : {m_target, m_array, m_axisOrder})
            m_form->setRowVisible(box, box->count() > 1);
        for (const auto& [box, chosen, judged] : {std::tuple(m_header, m_read.header, file.choices.header),
                                                  std::tuple(m_rowLabels, m_read.rowLabels, file.choices.rowLabels)}) {
            m_form->setRowVisible(box, judged.has_value());
            box->setChecked(chosen.value_or(judged.value_or(false)));
        }
        m_form->setRowVisible(m_keys.line, asWeights);
        m_accept->setText(asWeights ? qsay("Open") : qsay("Load"));
        m_accept->setEnabled(m_preview.trace && m_preview.error.empty());
        m_summary->setText(m_preview.trace ? displayText(m_preview.import.summary) : "");
        m_note->setText(displayText(!m_preview.error.empty()       ? m_preview.error
                                    : asWeights && m_preview.trace ? m_preview.trace->notice
                                                                   : ""));
    }

    /// Each reading beside the others, with a button that takes it.
    void showReadings(const ImportPreview& preview)
    {
        clearLayout(*m_readings);
        m_plot->setVisible(!preview.question);
        m_choice->setVisible(preview.question.has_value());
        for (int i = 0; preview.question && i < sizeOf(preview.readings); ++i) {
            const ImportPreview& reading = preview.readings[i];
            auto* plot = new HeatmapPlot;
            showWeights(*plot, reading, true);
            auto* take = new QPushButton(
                qsay("Read as {reading}", literalLabel(preview.question->answers[i]).replace(',', ", ")));
            take->setAutoDefault(false);
            connect(take, &QPushButton::clicked, this, [this, i, question = *preview.question] {
                answer(question, i, m_read, m_axes);
                request();
            });
            QLabel* words = paragraph(displayText(reading.trace ? reading.import.summary : reading.error));
            spoken(take, take->text(), QStringLiteral("reading %1").arg(i + 1));
            m_readings->addWidget(holding(vbox({{plot, 1}, words, take}, 8, {})), 1);
        }
    }

    std::string m_name;
    ByteSource m_bytes;
    Scene m_scene;
    Job::Failed m_failed;
    ReadOptions m_read;
    std::string m_axes;
    LabelField m_queries;
    LabelField m_keys;
    ImportPreview m_preview;
    ImportPreview m_parsed; ///< the file as it was last read
    Job m_reader;
    bool m_opened = false;              ///< the file was read, or asked about
    std::vector<std::string> m_offered; ///< the arrays that a question names

    QFormLayout* m_form = new QFormLayout;
    HeatmapPlot* m_plot = new HeatmapPlot;
    QBoxLayout* m_readings = hbox({}, 12, {});
    QWidget* m_choice = holding(m_readings); ///< stands in place of the plot
    QLabel* m_summary = spoken(paragraph(qsay("Reading…")), {}, "summary");
    QLabel* m_note = spoken(paragraph({}, "warning"), {}, "note");
    QPushButton* m_accept = nullptr;
    QComboBox* m_target = addChoice(qsay("Use as"), [] {});
    QComboBox* m_array = addChoice(qsay("Array"), [this] {
        m_read.array = chosenIn(*m_array);
        m_axes.clear();
    });
    QComboBox* m_axisOrder = addChoice(qsay("Leading axes"), [this] { m_axes = chosenIn(*m_axisOrder); });
    QCheckBox* m_header = addSwitch(qsay("The first row holds labels"), &m_read.header);
    QCheckBox* m_rowLabels = addSwitch(qsay("The first column holds labels"), &m_read.rowLabels);
    QCheckBox* m_transpose = addSwitch(qsay("Transpose"));
    QCheckBox* m_trim = addSwitch(qsay("Trim padding"));
};

} // namespace

void previewImport(QWidget* parent, Document& document, const std::string& name, ByteSource bytes,
                   const std::string& matrix, const std::function<void(const Scene&)>& open, const Job::Failed& failed)
{
    auto* dialog = new ImportDialog(name, std::move(bytes), document.scene(), matrix, failed, parent->window());
    if (dialog->hasFailed()) {
        delete dialog;
        return;
    }
    showDialog(dialog, [=, &document] {
        const Scene& imported = dialog->preview().import.scene;
        if (dialog->matrix().empty())
            return open(imported);
        document.edit(qsay("load a file"),
                      [&](Scene& scene) { loadInput(scene, dialog->matrix(), imported.imported); });
    });
}

void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key)
{
    const auto load = [window = parent->window(), &document, key](const QString& path) {
        previewImport(
            window, document, QFileInfo(path).fileName().toStdString(),
            [path] { return readBytes(path.toStdU16String()); }, key, {},
            [&document](const QString& cause) { emit document.refused(cause); });
    };
    askOpenPath(parent->window(), qsay("Load a matrix"), filesOf(qsay("Tables and arrays"), weightFilePatterns), load);
}

} // namespace attnlab
