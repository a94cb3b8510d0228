#include "ui/export/worksheet_dialog.h"

#include "core/files/replace_file.h"
#include "core/lesson/exercise.h"
#include "ui/editors/controls.h"
#include "ui/export/preview_dialog.h"
#include "ui/export/progress_dialog.h"
#include "ui/export/worksheet_file.h"
#include "ui/figures/paint.h"
#include "ui/figures/worksheet_pages.h"

#include <QtWidgets>

namespace attnlab {
namespace {

class WorksheetDialog : public PreviewDialog {
public:
    WorksheetDialog(QWidget* parent, const Player& player);

protected:
    void refresh() override;
    void chooseFile() override;

private:
    WorksheetRequest request() const;
    Worksheet firstWorksheet();

    const Document& m_document;
    int m_step = 0;
    QComboBox* m_source = new QComboBox;
    QSpinBox* m_variants = spinBox(1, 1, mostExercises, [this](int) { refresh(); });
    QSpinBox* m_seed = spinBox(1, 0, 999999, [this](int) { refresh(); });
    std::map<std::string, QCheckBox*> m_blanks;
    std::vector<std::string> m_stages; ///< that the chosen numbers have
};

WorksheetDialog::WorksheetDialog(QWidget* parent, const Player& player)
    : PreviewDialog("Worksheet", parent), m_document(player.document())
{
    if (const Moment& moment = *player.moment();
        moment.hasSteps() && moment.view.walk == 0 && moment.step().stageIndex("score") >= 0)
        m_step = moment.step().number;
    m_source->addItem("this scene, at this step");
    for (const ScoreFunction& function : scoreFunctions())
        m_source->addItem(displayText("small integers, " + function.label), displayText(function.kind));
    connect(m_source, &QComboBox::activated, this, &WorksheetDialog::refresh);
    m_form->addRow("Numbers", m_source);
    m_form->addRow("Variants", m_variants);
    m_form->addRow("Seed", m_seed);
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
    showPreview({});
    try {
        const Worksheet worksheet = firstWorksheet();
        const ThemeScope theme(Theme::Grey);
        QPixmap page(worksheetPaper.scaled(previewRoom(), Qt::KeepAspectRatio));
        page.fill(colour::paper);
        QPainter painter(&page);
        painter.scale(1.0 * page.width() / worksheetPaper.width(), 1.0 * page.height() / worksheetPaper.height());
        paintPicture(painter, exercisePages(worksheet, m_variants->value() > 1 ? "Variant 1" : "")[0]);
        painter.end();
        showPreview(page);
    } catch (const Error& error) {
        m_message->setText(error.what());
    }
}

void WorksheetDialog::chooseFile()
{
    const QString path = askSavePath(this, "Save the worksheet", "worksheet.pdf", "PDF (*.pdf)");
    const auto write = [&](Work<QByteArray> work) -> Work<> {
        const QByteArray bytes = co_await work;
        replaceFile(path.toStdU16String(), bytes.toStdString());
    };
    attempt([&] {
        return !path.isEmpty() && withProgress(this, write(renderWorksheets(request(), m_document.environment())));
    });
}

} // namespace

bool askForWorksheet(QWidget* parent, const Player& player)
{
    return WorksheetDialog(parent, player).exec() == QDialog::Accepted;
}

} // namespace attnlab
