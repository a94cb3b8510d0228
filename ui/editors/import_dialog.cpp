#include "ui/editors/import_dialog.h"

#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/formats/import.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/figures/heatmap_plot.h"
#include "ui/figures/style.h"

#include <QtWidgets>

namespace attnlab {

/// What some choices make of a file.
struct ImportPreview {
    ReadOptions read;
    std::shared_ptr<const WeightFile> file; ///< as read with those; null if it cannot be
    Import import;
    std::shared_ptr<const Trace> trace; ///< null if there is an error
    std::string error;
};

namespace {

using ByteSource = std::function<std::string()>;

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
    } catch (const Error& error) {
        preview.error = error.what();
    }
    co_return preview;
}

class ImportDialog : public QDialog {
public:
    ImportDialog(std::string name, ByteSource bytes, Scene scene, const std::string& matrix, QWidget* parent);

    /// Why the file could not be read even once. The dialog has then closed.
    const QString& failure() const { return m_failure; }
    const ImportPreview& preview() const { return m_preview; }
    /// The key of the input that is to be replaced; empty if the numbers open as weights.
    std::string matrix() const;

private:
    /// A typed sentence, or the text of a file, which the field then only names.
    struct LabelField {
        QLineEdit* field = nullptr;
        QWidget* line = nullptr;
        std::string text;
    };

    void buildForm(const std::string& onlyMatrix);
    void addLabelField(const QString& caption, LabelField& labels);
    void readLabelFile(LabelField& labels);
    void request(Job::Patience patience = Job::briefly);
    void present(ImportPreview preview);
    void showControls();
    void drawPreview();

    std::string m_name;
    ByteSource m_bytes;
    Scene m_scene;
    ReadOptions m_read;
    std::string m_axes;
    LabelField m_queries;
    LabelField m_keys;
    ImportPreview m_preview;
    ImportPreview m_parsed; ///< the file as it was last read
    Job m_reader;
    QString m_failure;

    QFormLayout* m_form;
    HeatmapPlot* m_plot;
    QLabel* m_summary;
    QLabel* m_note;
    QPushButton* m_accept = nullptr;
    QComboBox* m_target = nullptr;
    QComboBox* m_array = nullptr;
    QComboBox* m_axisOrder = nullptr;
    QCheckBox* m_header = nullptr;
    QCheckBox* m_rowLabels = nullptr;
    QCheckBox* m_transpose = nullptr;
    QCheckBox* m_trim = nullptr;
};

/// A name is kept as its bytes, since what is shown may be cut short.
void offerChoices(QComboBox& box, const std::vector<std::string>& choices, const std::string& chosen)
{
    box.clear();
    for (const std::string& choice : choices)
        box.addItem(displayText(shortened(choice, 40)).replace(',', ", "), QByteArray::fromStdString(choice));
    box.setCurrentIndex(std::max(0, box.findData(QByteArray::fromStdString(chosen))));
}

std::string chosenIn(const QComboBox& box)
{
    return box.currentData().toByteArray().toStdString();
}

ImportDialog::ImportDialog(std::string name, ByteSource bytes, Scene scene, const std::string& matrix, QWidget* parent)
    : QDialog(parent), m_name(std::move(name)), m_bytes(std::move(bytes)), m_scene(std::move(scene)),
      m_form(new QFormLayout), m_plot(new HeatmapPlot), m_summary(plainLabel("Reading…")),
      m_note(plainLabel({}, "warning"))
{
    setObjectName("import");
    setWindowTitle("Import");
    m_summary->setObjectName("summary");
    m_note->setObjectName("note");
    QLabel* heading = plainLabel(displayText(shortened(m_name, 60)), "heading");
    for (QLabel* label : {heading, m_summary, m_note})
        label->setWordWrap(true);
    buildForm(matrix);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    m_accept = buttons->addButton("Open", QDialogButtonBox::AcceptRole);
    m_accept->setObjectName("accept");
    m_accept->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    const QSize room = parent->window()->size();
    auto* side = new QWidget;
    side->setFixedWidth(std::max(330, room.width() * 27 / 100));
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addWidget(heading);
    column->addWidget(m_summary);
    column->addSpacing(6);
    column->addLayout(m_form);
    column->addSpacing(6);
    column->addWidget(m_note);
    column->addStretch();
    column->addWidget(buttons);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 16, 16, 16);
    layout->setSpacing(16);
    layout->addWidget(m_plot, 1);
    layout->addWidget(side);
    resize(std::max(840, room.width() * 7 / 10), std::max(480, room.height() * 3 / 5));
    showControls();
    request(Job::forABlink);
}

void ImportDialog::buildForm(const std::string& onlyMatrix)
{
    const auto addChoice = [&](const QString& label, const std::function<void()>& chosen) {
        auto* box = new QComboBox;
        box->setObjectName(label);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(box, &QComboBox::activated, this, [this, chosen] {
            chosen();
            request();
        });
        m_form->addRow(plainLabel(label, "muted"), box);
        return box;
    };
    const auto addSwitch = [&](const QString& label, std::optional<bool>* choice = nullptr) {
        QCheckBox* box = checkBox(label, false, [this, choice](bool on) {
            if (choice != nullptr)
                *choice = on;
            request();
        });
        m_form->addRow(box);
        return box;
    };
    m_form->setVerticalSpacing(10);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_target = addChoice("Use as", [] {});
    if (onlyMatrix.empty())
        m_target->addItem("attention weights");
    for (const InputSpec& spec : layoutOf(m_scene).inputs)
        if (spec.kind != InputSpec::Kind::Words && (onlyMatrix.empty() || onlyMatrix == spec.key))
            m_target->addItem(displayText(spec.name() + " of this scene"), QByteArray::fromStdString(spec.key));
    m_array = addChoice("Array", [this] {
        m_read.array = chosenIn(*m_array);
        m_axes.clear();
    });
    m_axisOrder = addChoice("Leading axes", [this] { m_axes = chosenIn(*m_axisOrder); });
    m_header = addSwitch("The first row holds labels", &m_read.header);
    m_rowLabels = addSwitch("The first column holds labels", &m_read.rowLabels);
    m_transpose = addSwitch("Transpose");
    m_trim = addSwitch("Trim padding");
    addLabelField("Rows", m_queries);
    addLabelField("Columns", m_keys);
}

void ImportDialog::addLabelField(const QString& caption, LabelField& labels)
{
    labels.field = new QLineEdit;
    labels.field->setObjectName(caption);
    labels.field->setPlaceholderText("type a sentence");
    connect(labels.field, &QLineEdit::textEdited, this, [this, &labels](const QString& text) {
        labels.text = text.toStdString();
        labels.field->setPlaceholderText("type a sentence");
        request();
    });
    QToolButton* file = toolButton("File…", [this, &labels] { readLabelFile(labels); });
    file->setObjectName(caption + " file");
    file->setToolTip("A text file with a label on each line, or a sentence on each line");
    labels.line = new QWidget;
    auto* line = new QHBoxLayout(labels.line);
    line->setContentsMargins({});
    line->addWidget(labels.field, 1);
    line->addWidget(file);
    m_form->addRow(plainLabel(caption, "muted"), labels.line);
}

void ImportDialog::readLabelFile(LabelField& labels)
{
    askOpenPath(this, "Labels", "All files (*)", [this, &labels](const QString& path) {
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

std::string ImportDialog::matrix() const
{
    return chosenIn(*m_target);
}

void ImportDialog::request(Job::Patience patience)
{
    m_accept->setEnabled(false);
    const ImportOptions options{m_axes, m_transpose->isChecked(), m_trim->isChecked(), m_queries.text, m_keys.text};
    const ImportPreview known = m_parsed.read == m_read ? m_parsed : ImportPreview{m_read};
    m_reader.start([=, name = m_name, bytes = m_bytes] { return previewing(known, name, bytes, options); },
                   [this](ImportPreview preview) { present(std::move(preview)); },
                   [this](const QString& cause) { present({.error = cause.toStdString()}); }, patience);
}

void ImportDialog::present(ImportPreview preview)
{
    if (!preview.file && !m_preview.file) {
        m_failure = QString::fromStdString(preview.error);
        reject();
        return;
    }
    if (preview.file)
        m_parsed = {preview.read, preview.file};
    // After an error the last good picture and choices stay, so that the user can go back.
    if (preview.trace || !m_preview.file)
        m_preview = std::move(preview);
    else
        m_preview.error = preview.error;
    if (m_preview.error.empty() && !matrix().empty())
        try {
            Scene tried = m_scene;
            loadInput(tried, matrix(), m_preview.import.scene.imported);
        } catch (const Error& error) {
            m_preview.error = error.what();
        }
    showControls();
    drawPreview();
}

void ImportDialog::showControls()
{
    const WeightFile nothing;
    const WeightFile& file = m_preview.file ? *m_preview.file : nothing;
    const bool asWeights = matrix().empty();
    offerChoices(*m_array, file.arrays, m_read.array.empty() ? file.choices.array : m_read.array);
    offerChoices(*m_axisOrder, axisChoices(file), m_axes.empty() ? m_preview.import.axes : m_axes);
    for (QComboBox* box : {m_target, m_array, m_axisOrder})
        m_form->setRowVisible(box, box->count() > 1);
    for (const auto& [box, chosen, judged] : {std::tuple(m_header, m_read.header, file.choices.header),
                                              std::tuple(m_rowLabels, m_read.rowLabels, file.choices.rowLabels)}) {
        m_form->setRowVisible(box, judged.has_value());
        box->setChecked(chosen.value_or(judged.value_or(false)));
    }
    m_form->setRowVisible(m_keys.line, asWeights);
    m_accept->setText(asWeights ? "Open" : "Load");
    m_accept->setEnabled(m_preview.trace && m_preview.error.empty());
    if (m_preview.trace)
        m_summary->setText(displayText(m_preview.import.summary));
    m_note->setText(displayText(!m_preview.error.empty()       ? m_preview.error
                                : asWeights && m_preview.trace ? m_preview.trace->notice
                                                               : ""));
}

void ImportDialog::drawPreview()
{
    if (!m_preview.trace)
        return;
    // A small matrix sets its own, larger type.
    const SiteNumbers& weights = m_preview.trace->sites[0].numbers;
    const bool few = std::max(weights.rows(), weights.cols()) <= 10;
    const Viewpoint view{.finished = true, .heatmap = {.em = few ? 0 : std::max(14.0, 1.0 * fontInfo().pixelSize())}};
    m_plot->setMoment(std::make_shared<const Moment>(m_preview.trace, view));
}

} // namespace

void previewImport(QWidget* parent, Document& document, const std::string& name, ByteSource bytes,
                   const std::string& matrix, const std::function<void(const Scene&)>& open, const Job::Failed& failed)
{
    auto* dialog = new ImportDialog(name, std::move(bytes), document.scene(), matrix, parent->window());
    const auto closed = [=, &document](int result) {
        const Scene& imported = dialog->preview().import.scene;
        if (!dialog->failure().isEmpty())
            failed(QString::fromStdString(name) + ": " + dialog->failure());
        else if (result == QDialog::Accepted && dialog->matrix().empty())
            open(imported);
        else if (result == QDialog::Accepted)
            document.edit("load a file", [&](Scene& scene) { loadInput(scene, dialog->matrix(), imported.imported); });
    };
    if (dialog->failure().isEmpty()) {
        showDialog(dialog, closed);
    } else {
        closed(QDialog::Rejected);
        delete dialog;
    }
}

void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key)
{
    const QString filter = QStringLiteral("Tables and arrays (%1);;All files (*)").arg(weightFilePatterns);
    askOpenPath(parent->window(), "Load a matrix", filter,
                [window = parent->window(), &document, key](const QString& path) {
                    previewImport(
                        window, document, QFileInfo(path).fileName().toStdString(),
                        [path] { return readBytes(path.toStdU16String()); }, key, {},
                        [&document](const QString& cause) { emit document.refused(cause); });
                });
}

} // namespace attnlab
