#include "ui/export/homework/worksheet_file.h"

#include "core/base/names.h"
#include "ui/export/homework/questions.h"
#include "ui/export/pagination.h"

namespace attnlab {
namespace {

/// For a larger class, the key works the first variant and lists the results of the others.
constexpr int mostWorkedVariants = 5;

/// Each quiz with its figure as the class saw it, and with its answer.
Work<std::vector<PaperQuiz>> quizzesOf(Lesson lesson, Environment environment)
{
    std::vector<PaperQuiz> quizzes;
    for (Page& page : lesson.pages)
        page = page.hasQuiz() ? page : Page();
    requireWholeWords(lesson);
    Work<Build> making = lessonBuild(std::move(lesson), environment, {.colours = ColourMap::Grey}, true);
    const Build build = co_await making;
    for (int i = 0; i + 1 < sizeOf(build.entries); ++i) {
        if (!build.entries[i + 1].continues)
            continue;
        const Frame asked = build.entries[i].frame();
        const Slide answered = build.entries[i + 1].frame().slide.value_or(Slide());
        if (!answered.words.answer.problem.empty())
            refuse("{question}: {problem}", inQuotes(plainText(answered.words.question).toStdString()),
                   answered.words.answer.problem);
        quizzes.push_back({asked.slide.value_or(Slide()), answered, asked.moment, asked.result, build.entries[i].page,
                           build.lesson->pages[build.entries[i].page].quiz.within});
    }
    co_return quizzes;
}

Work<std::optional<Scene>> firstWorkableScene(Lesson lesson, Environment environment, int step)
{
    for (const Page& page : lesson.pages)
        try {
            if (!page.hasScene() || !page.scene.model->scoreIsInScene() || page.experiment != Experiment::None)
                continue;
            exerciseStep(co_await evaluation(std::make_shared<const Scene>(page.scene), environment), step);
            co_return page.scene;
        } catch (const Error&) {
            continue; // it is too large, or has no such step
        }
    co_return std::nullopt;
}

Work<NamedBytes> worksheetFile(std::vector<Picture> pages, QString title, QString path)
{
    const PaintPage paintPage = [&](QPainter& painter, int page) { paintPicture(painter, pages[page]); };
    const QByteArray bytes = co_await renderPdf(worksheetPaper, std::move(title), sizeOf(pages), paintPage);
    co_return NamedBytes{path.toStdU16String(), bytes.toStdString()};
}

void appendPages(std::vector<Picture>& pages, std::vector<Picture> more)
{
    std::ranges::move(more, std::back_inserter(pages));
}

} // namespace

Work<Homework> homeworkOf(WorksheetRequest request, Environment environment, int most)
{
    request.variants = request.students.empty() ? request.variants : sizeOf(request.students);
    const bool varied = request.variants > 1 || !request.students.empty();
    Homework homework{request.lesson ? displayText(request.lesson->title) : ""};
    std::vector<PaperQuiz>& quizzes = homework.quizzes;
    const Page* own = nullptr; // that the lesson names as its exercise
    if (request.lesson) {
        quizzes = co_await quizzesOf(*request.lesson, environment);
        if (const int page = indexOf(request.lesson->pages, true, &Page::worksheet);
            page >= 0 && request.step.unread() == 0 && request.blanks.unread().empty()) {
            own = &request.lesson->pages[page];
            request.scene = own->hasScene() ? std::optional(own->scene) : std::nullopt;
        } else {
            request.scene = co_await firstWorkableScene(*request.lesson, environment, request.step.unread());
        }
        if (!request.scene && (quizzes.empty() || varied))
            throw Error(quizzes.empty()
                            ? say("this lesson has no scene that is small enough to work by hand, and no quiz")
                            : say("this lesson has no scene that is small enough to work by hand, and so no variants"));
    } else if (request.scene) { // a scene that is too large is refused before any variant is drawn
        exerciseStep(co_await evaluation(std::make_shared<const Scene>(*request.scene), environment), request.step);
    }
    const int count = std::min(request.variants, most);
    if (request.scene && !varied)
        homework.scenes = {*request.scene};
    else if (request.scene)
        homework.scenes = own != nullptr
                              ? variedExercises(*own, request.seed, count, request.students)
                              : variedExercises(*request.scene, request.seed, count, request.step, request.students);
    else if (!request.lesson)
        homework.scenes = seededExercises(request.score, request.seed, count, request.students);
    for (int i = 0; i < count; ++i)
        homework.names.push_back(request.students.empty() ? std::to_string(i + 1) : request.students[i]);
    for (const Scene& scene : homework.scenes) {
        co_yield Progress{sizeOf(homework.worksheets), count};
        const Trace trace = evaluate(scene, environment);
        if (own == nullptr)
            homework.step = trace.walks[0].steps[exerciseStep(trace, request.step)];
        homework.worksheets.push_back(own != nullptr ? makeWorksheet(trace, *own)
                                                     : makeWorksheet(trace, request.step, request.blanks));
        if (!homework.title.isEmpty())
            homework.worksheets.back().title = request.lesson->title;
        homework.blanks.push_back(blanksOf(homework.worksheets.back(), scene, trace));
    }
    co_return homework;
}

Work<WorksheetPages> worksheetPages(WorksheetRequest request, Environment environment, int most)
{
    const Homework homework = co_await homeworkOf(request, environment, most);
    const DrawingStyle style = exportStyle({.theme = Theme::Grey});
    WorksheetPages pages{.answers = quizAnswerPages(style, homework.title, homework.quizzes), .step = homework.step};
    const int count = sizeOf(homework.names);
    const bool allWorked = request.worked || count <= mostWorkedVariants;
    for (int i = 0; i < count; ++i) {
        co_yield Progress{i, count};
        const QString label = !request.students.empty() ? displayText(homework.names[i], 40)
                              : request.variants > 1    ? qsay("Variant {variant}", i + 1)
                                                        : QString();
        const Worksheet* own = homework.worksheets.empty() ? nullptr : &homework.worksheets[i];
        appendPages(pages.exercises, exercisePages(style, homework.title, own, homework.quizzes, label));
        if (own == nullptr)
            break;
        if (i == 0 || allWorked)
            appendPages(pages.answers, answerPages(style, homework.worksheets[i], label));
    }
    if (count > 1)
        pages.marking = markingPages(style, homework.worksheets, homework.blanks, homework.names);
    co_return pages;
}

Work<std::vector<NamedBytes>> exportWorksheets(WorksheetRequest request, Environment environment, QString path,
                                               QString keyPath)
{
    const bool isPdf = path.endsWith(".pdf", Qt::CaseInsensitive);
    if (!keyPath.isEmpty() && !(isPdf && keyPath.endsWith(".pdf", Qt::CaseInsensitive)))
        refuse("{name}: only a PDF has a key of its own, and both names must end in .pdf", keyPath.toStdString());
    std::vector<NamedBytes> files;
    if (!isPdf) {
        std::string bytes = co_await questionFile(std::move(request), environment, path);
        files.push_back({path.toStdU16String(), std::move(bytes)});
        co_return files;
    }
    WorksheetPages pages = co_await worksheetPages(std::move(request), environment);
    appendPages(pages.marking, std::move(pages.answers));
    if (keyPath.isEmpty())
        appendPages(pages.exercises, std::move(pages.marking));
    Work<NamedBytes> writing = worksheetFile(std::move(pages.exercises), qsay("Attention worksheet"), path);
    files.push_back(co_await writing);
    if (!keyPath.isEmpty()) {
        writing = worksheetFile(std::move(pages.marking), qsay("Answers"), keyPath);
        files.push_back(co_await writing);
    }
    co_return files;
}

} // namespace attnlab
