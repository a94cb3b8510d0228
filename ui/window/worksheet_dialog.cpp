#include "core/files/replace_file.h"
#include "core/lesson/worksheet.h"
#include "core/trace/score_text.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/figures/picture.h"
#include "ui/figures/worksheet_pages.h"
#include "ui/window/preview_dialog.h"
#include "ui/window/window_dialogs.h"

namespace attnlab {
namespace {

const WorksheetRequest& withBlanks(const WorksheetRequest& request)
{
    if (request.blanks.empty())
        refuse("Choose at least one stage to leave blank.");
    return request;
}

Work<Trace> firstExercise(WorksheetRequest request, Environment environment)
{
    if (!request.scene)
        request.scene = seededExercises(request.score, request.seed, 1)[0];
    else if (request.variants > 1) {
        const Trace own = co_await evaluation(std::make_shared<const Scene>(*request.scene), environment);
        exerciseStep(own, request.step); // a scene that is too large is refused before a variant is drawn
        request.scene = variedExercises(*request.scene, request.seed, 1)[0];
    }
    Trace trace = co_await evaluation(std::make_shared<const Scene>(*request.scene), environment);
    exerciseStep(trace, request.step);
    co_return trace;
}

class WorksheetDialog : public PreviewDialog {
public:
    WorksheetDialog(QWidget* parent, const Player& player)
        : PreviewDialog("Worksheet", parent), m_document(player.document())
    {
        if (const Moment& moment = *player.moment();
            moment.hasSteps() && moment.view.walk == 0 && moment.step().stageIndex(StageKind::Score) >= 0)
            m_step = moment.step().number;
        for (const ScoreFunction& function : scoreFunctions())
            m_source->addItem(displayText("small integers, " + scoreText(function).label), displayText(function.name));
        m_form->addRow("Numbers", m_source);
        m_form->addRow("Variants", m_variants);
        m_form->addRow("Seed", m_seed);
        resize(std::min(parent->width() * 9 / 10, parent->height() * 11 / 10), parent->height() * 9 / 10);
    }

protected:
    void refresh() override
    {
        m_form->setRowVisible(m_seed, m_source->currentIndex() > 0 || m_variants->value() > 1);
        m_message->clear();
        showPreview({});
        m_previewer.start(
            [chosen = request(), environment = m_document.environment()] { return firstExercise(chosen, environment); },
            [this](const Trace& trace) { showFirstPage(trace); }, complain());
    }

    void chooseFile() override
    {
        askSavePath(this, "Save the worksheet", "worksheet.pdf", "PDF (*.pdf)", [this](const QString& path) {
            write([path, chosen = request(), environment = m_document.environment()]() -> Work<QStringList> {
                const QByteArray pdf = co_await renderWorksheets(withBlanks(chosen), environment);
                replaceFile(path.toStdU16String(), pdf.toStdString());
                co_return QStringList(path);
            });
        });
    }

private:
    WorksheetRequest request() const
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
        return request;
    }

    void showFirstPage(const Trace& trace)
    {
        const Step& step = trace.walks[0].steps[exerciseStep(trace, request().step)];
        m_stages = workableStages(step);
        for (const std::string& stage : m_stages)
            if (!m_blanks.contains(stage)) {
                const bool blank = step.stageNamed(stage) <= step.stageIndex(StageKind::Sum);
                QCheckBox* box = checkBox(displayText(stage), blank, [this](bool) { refresh(); });
                m_form->addRow(m_blanks.empty() ? "Leave blank" : "", box);
                m_blanks[stage] = box;
            }
        for (const auto& [stage, box] : m_blanks)
            m_form->setRowVisible(box, isAmong(stage, m_stages));

        const Worksheet worksheet = makeWorksheet(trace, request().step, withBlanks(request()).blanks);
        const DrawingStyle style(Theme::Grey);
        QImage page(worksheetPaper.scaled(previewRoom(), Qt::KeepAspectRatio), QImage::Format_RGB32);
        page.fill(style.paper);
        QPainter painter(&page);
        painter.scale(1.0 * page.width() / worksheetPaper.width(), 1.0 * page.height() / worksheetPaper.height());
        paintPicture(painter, exercisePages(style, worksheet, m_variants->value() > 1 ? "Variant 1" : "")[0]);
        showPreview(page);
    }

    const Document& m_document;
    int m_step = 0;
    QComboBox* m_source = comboBox("Numbers", {"this scene, at this step"}, 0, [this] { refresh(); });
    QSpinBox* m_variants = spinBox(1, 1, mostExercises, [this](int) { refresh(); });
    QSpinBox* m_seed = spinBox(1, 0, 999999, [this](int) { refresh(); });
    std::map<std::string, QCheckBox*> m_blanks;
    std::vector<std::string> m_stages; ///< that the chosen numbers have
};

} // namespace

void askForWorksheet(QWidget* parent, const Player& player, const std::function<void()>& saved)
{
    showDialog(new WorksheetDialog(parent, player), saved);
}

} // namespace attnlab
