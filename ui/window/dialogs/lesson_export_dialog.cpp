#include "ui/editors/dialogs.h"
#include "ui/export/build.h"
#include "ui/window/dialogs/preview_dialog.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

constexpr std::array lessonFormats{FileFormat::Html, FileFormat::Pptx, FileFormat::Pdf};

class LessonExportDialog : public PreviewDialog {
public:
    LessonExportDialog(QWidget* parent, const Lecture& lecture)
        : PreviewDialog(qsay("Export the lesson"), parent), m_lesson(lecture.withLiveEdits()),
          m_environment(lecture.player().document().environment()), m_look(lecture.player().moment()->view),
          m_name(lecture.file().path.isEmpty() ? "lesson" : QFileInfo(lecture.file().path).completeBaseName())
    {
        // An experiment takes seconds, which is too long for a preview.
        m_previewed = m_lesson.pages[std::max(lecture.pageIndex(), 0)];
        if (const int still = indexOf(m_lesson.pages, Experiment::None, &Page::experiment);
            m_previewed.experiment != Experiment::None && still >= 0)
            m_previewed = m_lesson.pages[still];
        m_form->addRow(m_about);
        remember("lesson export",
                 {m_format, m_stages, m_shape, m_theme}); // notes are handed out only by asking each time
        m_format->setFocus();
        resize(parent->width() * 4 / 5, parent->height() / 2);
    }

    /// The job fills it.
    const std::shared_ptr<QString> warnings = std::make_shared<QString>();

protected:
    void refresh() override
    {
        const bool web = format() == FileFormat::Html;
        m_form->setRowVisible(m_shape, !web);
        m_form->setRowVisible(m_notes, holdsSlides(format()));
        m_about->setText(
            web ? qsay("One file for students, which needs no network. Attention Lab opens it again for editing.")
            : format() == FileFormat::Pptx ? qsay("Titles, captions and bullets stay text.")
                                           : "");
        m_previewer.start(
            [page = m_previewed, environment = m_environment, look = m_look, chosen = options(),
             room = previewRoom()]() -> Work<QImage> {
                Lesson one{{}, {page}};
                const Build build = co_await lessonBuild(std::move(one), environment, look, true);
                co_return renderImage(build.entries.front().frame(), chosen, room);
            },
            [this](const QImage& image) { showPreview(image); }, complain());
    }

    void chooseFile() override
    {
        const auto save = [this](const QString& path) {
            write([path, lesson = m_lesson, environment = m_environment, look = m_look, chosen = options(),
                   endsOnly = m_stages->currentIndex() == 1, told = warnings]() -> Work<std::vector<NamedBytes>> {
                Build build = co_await lessonBuild(lesson, environment, look, endsOnly);
                *told = displayText(listed(build.warnings, "; "));
                co_return co_await exportBuild(std::move(build), chosen, path);
            });
        };
        askPath(qsay("Export the lesson"), m_name, displayText(formatNames[static_cast<int>(format())]), save);
    }

private:
    FileFormat format() const { return lessonFormats.at(m_format->currentIndex()); }

    ExportOptions options() const
    {
        const bool narrow = format() != FileFormat::Html && m_shape->currentIndex() == 1;
        return {.preset = indexOf(presets(), narrow ? "4:3" : "16:9", &Preset::name),
                .theme = static_cast<Theme>(m_theme->currentIndex()),
                .withNotes = m_notes->isChecked()};
    }

    Lesson m_lesson;
    Page m_previewed;
    Environment m_environment;
    Viewpoint m_look;
    QString m_name;
    QComboBox* m_format = addChoice(qsay("Format"), {qsay("web page"), "PowerPoint", "PDF"});
    QComboBox* m_stages = addChoice(qsay("Slides"), {qsay("one for each stage"), qsay("one for each page")});
    QComboBox* m_shape = addChoice(qsay("Shape"), {"16:9", "4:3"});
    QComboBox* m_theme = addChoice(qsay("Theme"), textList(labelsOf(themeTerms)));
    QCheckBox* m_notes = addSwitch(qsay("With the speaker’s notes"), false);
    QLabel* m_about = paragraph({}, "muted");
};

} // namespace

void askForLessonExport(QWidget* parent, const Lecture& lecture, const std::function<void(const QString&)>& exported)
{
    auto* dialog = new LessonExportDialog(parent, lecture);
    showDialog(dialog, [=] { exported(*dialog->warnings); });
}

} // namespace attnlab
