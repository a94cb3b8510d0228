#include "core/files/text_file.h"
#include "core/homework/worksheet.h"
#include "core/trace/score_text.h"
#include "ui/editors/dialogs.h"
#include "ui/export/homework/worksheet_file.h"
#include "ui/figures/canvas/picture.h"
#include "ui/figures/slide/worksheet_pages.h"
#include "ui/window/dialogs/preview_dialog.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

// Beside the names of the scores, for seeded numbers.
constexpr const char* lessonSource = "lesson";
constexpr const char* sceneSource = "scene";
constexpr Phrase noBlanks = phrase("Choose at least one stage to leave blank.");

class WorksheetDialog : public PreviewDialog {
public:
    WorksheetDialog(QWidget* parent, const Lecture& lecture)
        : PreviewDialog(qsay("Worksheet"), parent), m_document(lecture.player().document()),
          m_lesson(lecture.withLiveEdits())
    {
        if (const Moment& moment = *lecture.player().moment();
            moment.hasSteps() && moment.view.walk == 0 && lecture.player().position() > 0 &&
            (moment.step().stageIndex(StageKind::Score) >= 0 || moment.step().stageIndex(StageKind::Loss) >= 0))
            m_step = moment.step().number;
        if (lecture.hasLesson())
            m_source->addItem(qsay("this lesson, with its quizzes"), lessonSource);
        if (m_document.hasScene())
            m_source->addItem(qsay("this scene, at this step"), sceneSource);
        for (const ScoreFunction& function : scoreFunctions())
            m_source->addItem(displayText(say("small integers, {score}", scoreLabel(function))),
                              displayText(function.name));
        remember("worksheet", {m_format, m_variants, m_seed, m_ownKey});
        resize(std::min(parent->width() * 9 / 10, parent->height() * 11 / 10), parent->height() * 9 / 10);
    }

protected:
    void refresh() override
    {
        const WorksheetRequest chosen = request();
        m_form->setRowVisible(m_seed, (!chosen.scene && !chosen.lesson) || chosen.variants > 1 || !m_students.empty());
        m_form->setRowVisible(m_variants, m_students.empty());
        m_form->setRowVisible(m_ownKey, m_format->currentIndex() == 0);
        m_class->setText(m_students.empty()
                             ? qsay("From a list of ids…")
                             : qsay(plural("{count} student; clear", "{count} students; clear"), m_students.size()));
        m_message->clear();
        showPreview({});
        // Other numbers may have other stages, so the first preview of them leaves the blanks to the default.
        if (std::exchange(m_listedSource, m_source->currentIndex()) != m_source->currentIndex())
            m_stages.clear();
        m_previewer.start([chosen = request(),
                           environment = m_document.environment()] { return worksheetPages(chosen, environment, 1); },
                          [this](const WorksheetPages& pages) { showFirstPage(pages); }, complain());
    }

    void chooseFile() override
    {
        if (!m_stages.empty() && request().blanks->empty())
            return m_message->setText(qsay(noBlanks));
        const auto save = [this](const QString& path, const QString& keyPath) {
            write([=, chosen = request(), environment = m_document.environment()] {
                return exportWorksheets(chosen, environment, path, keyPath);
            });
        };
        const QString suffix = QStringList{"pdf", "xml", "zip", "csv", "json"}[m_format->currentIndex()];
        askPath(qsay("Save the worksheet"), "worksheet", suffix, [this, save](const QString& path) {
            if (!m_ownKey->isChecked() || m_format->currentIndex() > 0)
                return save(path, {});
            askPath(qsay("Save the answers"), QFileInfo(path).completeBaseName() + "-key", "pdf",
                    std::bind_front(save, path));
        });
    }

private:
    WorksheetRequest request() const
    {
        WorksheetRequest request{.score = m_source->currentData().toString().toStdString(),
                                 .variants = m_variants->value(),
                                 .seed = static_cast<std::uint64_t>(m_seed->value()),
                                 .students = m_students};
        if (request.score == lessonSource)
            request.lesson = m_lesson;
        if (request.score == sceneSource) {
            request.scene = m_document.scene();
            request.step = m_step;
        }
        std::vector<std::string> blanks = m_stages;
        std::erase_if(blanks, [this](const std::string& stage) { return !m_blanks.at(stage)->isChecked(); });
        request.blanks = blanks;
        return request;
    }

    void chooseStudents()
    {
        if (!std::exchange(m_students, {}).empty())
            return refresh();
        const auto read = [this](const QString& path) {
            m_students = parseFile(path.toStdU16String(), parseStudents);
            refresh();
        };
        askOpenPath(this, qsay("A file with an id on each line"), filesOf(qsay("Text"), "*.txt *.csv"),
                    [this, read](const QString& path) { attempt([&] { read(path); }, complain()); });
    }

    void showFirstPage(const WorksheetPages& pages)
    {
        const Step step = pages.step.value_or(Step());
        const bool fresh = m_stages.empty();
        m_stages = workableStages(step);
        for (const std::string& stage : m_stages)
            if (!m_blanks.contains(stage)) {
                const bool blank = step.stageNamed(stage) <= lastUsualBlank(step);
                QCheckBox* box = checkBox(displayText(step.stages[step.stageNamed(stage)].label()), blank,
                                          [this](bool) { refresh(); });
                m_form->addRow(m_blanks.empty() ? qsay("Leave blank") : "", box);
                m_blanks[stage] = box;
            }
        for (const auto& [stage, box] : m_blanks)
            m_form->setRowVisible(box, isAmong(stage, m_stages));

        if (fresh && !m_stages.empty())
            return refresh();
        if (!m_stages.empty() && request().blanks->empty())
            return m_message->setText(qsay(noBlanks));
        QImage page(worksheetPaper.scaled(previewRoom(), Qt::KeepAspectRatio), QImage::Format_RGB32);
        page.fill(Qt::white);
        QPainter painter(&page);
        painter.scale(1.0 * page.width() / worksheetPaper.width(), 1.0 * page.height() / worksheetPaper.height());
        paintPicture(painter, pages.exercises.front());
        showPreview(page);
    }

    const Document& m_document;
    Lesson m_lesson;
    int m_step = 0;
    int m_listedSource = -1;
    QComboBox* m_source = addChoice(qsay("Numbers"), {});
    QComboBox* m_format =
        addChoice(qsay("Format"), {qsay("PDF, to print"), qsay("questions for Moodle"), qsay("questions for Canvas"),
                                   qsay("answers as CSV"), qsay("answers as JSON")});
    std::vector<std::string> m_students;
    QToolButton* m_class = added(qsay("Students"), toolButton({}, [this] { chooseStudents(); }));
    QSpinBox* m_variants = added(qsay("Variants"), spinBox(1, 1, mostExercises, [this](int) { refresh(); }));
    QSpinBox* m_seed = added(qsay("Seed"), spinBox(1, 0, 999999, [this](int) { refresh(); }));
    QCheckBox* m_ownKey = addSwitch(qsay("Answers in a file of their own"), true);
    std::map<std::string, QCheckBox*> m_blanks;
    std::vector<std::string> m_stages; ///< that the chosen numbers have
};

} // namespace

void askForWorksheet(QWidget* parent, const Lecture& lecture, const std::function<void()>& saved)
{
    showDialog(new WorksheetDialog(parent, lecture), saved);
}

} // namespace attnlab
