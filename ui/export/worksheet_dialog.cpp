#include "ui/export/worksheet_dialog.h"

#include "core/lesson/exercise.h"
#include "ui/editors/controls.h"
#include "ui/export/progress_dialog.h"
#include "ui/export/worksheet_file.h"
#include "ui/export/write_file.h"
#include "ui/figures/paint.h"
#include "ui/figures/worksheet_pages.h"

#include <QtWidgets>

namespace attnlab {
namespace {

class WorksheetDialog : public QDialog {
public:
    WorksheetDialog(QWidget* parent, const Player& player);

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }

private:
    WorksheetRequest request() const;
    Worksheet firstWorksheet();
    void refresh();
    void save();

    const Document& m_document;
    int m_step = 0;
    QFormLayout* m_form = new QFormLayout;
    QComboBox* m_source = new QComboBox;
    QSpinBox* m_variants = spinBox(1, 1, mostExercises, [this](int) { refresh(); });
    QSpinBox* m_seed = spinBox(1, 0, 999999, [this](int) { refresh(); });
    QLabel* m_preview = new QLabel;
    QLabel* m_message = plainLabel({}, "warning");
    std::map<std::string, QCheckBox*> m_blanks;
    std::vector<std::string> m_stages; ///< that the chosen numbers have
};

WorksheetDialog::WorksheetDialog(QWidget* parent, const Player& player) : QDialog(parent), m_document(player.document())
{
    setWindowTitle("Worksheet");
    if (const Moment& moment = *player.moment();
        moment.hasSteps() && moment.view.walk == 0 && moment.step().stageIndex("score") >= 0)
        m_step = moment.step().number;
    m_source->addItem("this scene, at this step");
    for (const ScoreFunction& function : scoreFunctions())
        m_source->addItem(displayText("small integers, " + function.label), displayText(function.kind));
    connect(m_source, &QComboBox::activated, this, &WorksheetDialog::refresh);
    m_form->setVerticalSpacing(10);
    m_form->addRow("Numbers", m_source);
    m_form->addRow("Variants", m_variants);
    m_form->addRow("Seed", m_seed);
    m_preview->setObjectName("preview");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_message->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Cancel)->setIcon({});
    buttons->addButton("Save…", QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &WorksheetDialog::save);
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
    resize(std::min(parent->width() * 9 / 10, parent->height() * 11 / 10), parent->height() * 9 / 10);
}

WorksheetRequest WorksheetDialog::request() const
{
    WorksheetRequest request{.score = m_source->currentData().toString().toStdString(),
                             .variants = m_variants->value(),
                             .seed = static_cast<std::uint64_t>(m_seed->value())};
    if (m_source->currentIndex() == 0) {
        request.scene = m_document.scene();
        request.step = m_step;
    }
    for (const std::string& stage : m_stages)
        if (m_blanks.at(stage)->isChecked())
            request.blanks.push_back(stage);
    if (request.blanks.empty() && !m_stages.empty())
        refuse("Choose at least one stage to leave blank.");
    return request;
}

Worksheet WorksheetDialog::firstWorksheet()
{
    m_stages.clear();
    const WorksheetRequest chosen = request();
    if (chosen.scene)
        exerciseStep(evaluate(*chosen.scene, m_document.environment()), chosen.step);
    const Trace trace = evaluate(!chosen.scene          ? seededExercises(chosen.score, chosen.seed, 1)[0]
                                 : chosen.variants == 1 ? *chosen.scene
                                                        : variedExercises(*chosen.scene, chosen.seed, 1)[0],
                                 m_document.environment());
    const Step& step = trace.walks[0].steps[exerciseStep(trace, chosen.step)];
    m_stages = workableStages(step);
    for (const std::string& stage : m_stages)
        if (!m_blanks.contains(stage)) {
            const bool blank = step.stageIndex(stage) <= step.stageIndex("sum");
            QCheckBox* box = checkBox(displayText(stage), blank, [this](bool) { refresh(); });
            m_form->addRow(m_blanks.empty() ? "Leave blank" : "", box);
            m_blanks[stage] = box;
        }
    for (const auto& [stage, box] : m_blanks)
        m_form->setRowVisible(box, std::find(m_stages.begin(), m_stages.end(), stage) != m_stages.end());
    return makeWorksheet(trace, chosen.step, request().blanks);
}

void WorksheetDialog::refresh()
{
    m_form->setRowVisible(m_seed, m_source->currentIndex() > 0 || m_variants->value() > 1);
    m_message->clear();
    m_preview->clear();
    try {
        const Worksheet worksheet = firstWorksheet();
        const ThemeScope theme(Theme::Grey);
        const qreal density = devicePixelRatioF();
        QPixmap page(worksheetPaper.scaled((m_preview->size() - QSize(16, 16)).expandedTo({64, 64}) * density,
                                           Qt::KeepAspectRatio));
        page.fill(colour::paper);
        QPainter painter(&page);
        painter.scale(1.0 * page.width() / worksheetPaper.width(), 1.0 * page.height() / worksheetPaper.height());
        paintPicture(painter, exercisePages(worksheet, m_variants->value() > 1 ? "Variant 1" : "")[0]);
        painter.end();
        page.setDevicePixelRatio(density);
        m_preview->setPixmap(page);
    } catch (const Error& error) {
        m_message->setText(error.what());
    }
}

void WorksheetDialog::save()
{
    const QString path = askSavePath(this, "Save the worksheet", "worksheet.pdf", "PDF (*.pdf)");
    try {
        if (!path.isEmpty() && withProgress(this, [&](const Progress& progress) {
                writeFile(path, renderWorksheets(request(), m_document.environment(), progress));
            }))
            accept();
    } catch (const Error& error) {
        m_message->setText(error.what());
    }
}

} // namespace

bool askForWorksheet(QWidget* parent, const Player& player)
{
    return WorksheetDialog(parent, player).exec() == QDialog::Accepted;
}

} // namespace attnlab
