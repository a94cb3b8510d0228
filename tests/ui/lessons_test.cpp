#include "core/lesson/caption.h"
#include "core/models/model_library.h"
#include "tests/support/scenes.h"
#include "tests/ui/layout_faults.h"
#include "tests/ui/pseudo_language.h"
#include "ui/document/courses.h"
#include "ui/document/examples.h"
#include "ui/export/build.h"
#include "ui/export/homework/worksheet_file.h"
#include "ui/figures/heatmap/heatmap_layout.h"
#include "ui/platform/languages.h"

namespace attnlab::test {
namespace {

/// Pretrained models are there only when `./run test models` names their cache.
Environment lessonEnvironment()
{
    static ModelLibrary library({sourcePath("resources/models")}, qgetenv("ATTNLAB_TEST_HUB").toStdString());
    return {&library};
}

/// Only a heatmap's words and titles may be smaller, so that all of them are there, and a diagram beside the stage.
void expectBackRowReads(const Picture& picture)
{
    for (const Mark& mark : picture.marks)
        if (!mark.text.isEmpty() && !mark.passing) {
            const bool word = QRegularExpression("/(query/|key/|row/|col/|queries)|^(block|cache|sampling|network)/")
                                  .match(displayText(mark.key))
                                  .hasMatch();
            EXPECT_GE(mark.pixels, word ? picture.style.leastWord() : picture.style.floor)
                << mark.key << ": " << mark.text.toStdString();
        }
}

class BundledLesson : public testing::TestWithParam<std::string> {
protected:
    Lesson lesson = bundledLesson(GetParam());
};

TEST_P(BundledLesson, EveryClaimHoldsAndEveryFieldIsFilled)
{
    for (Page& page : lesson.pages) { // claims are about the scene, and an experiment would take seconds
        EXPECT_FALSE((page.caption.empty() && page.markdown.empty()) || page.notes.empty());
        page.experiment = Experiment::None;
    }
    const Build build = lessonBuild(lesson, lessonEnvironment(), {}, true).finish();
    EXPECT_THAT(build.warnings, testing::IsEmpty());
    for (const Build::Entry& entry : build.entries) {
        const Page& page = lesson.pages[entry.page];
        const Frame frame = entry.frame();
        SCOPED_TRACE(page.title);
        if (!frame.moment->hasSteps())
            continue;
        EXPECT_EQ(page.problemIn(*frame.moment->trace, frame.moment->walk()), "");
        EXPECT_EQ(Page{.site = "head-99"}.problemIn(*frame.moment->trace, frame.moment->walk()),
                  "this scene has no site “head-99”");
        const CaptionSource source =
            captionSource(page, frame.moment->trace.get(), frame.moment->view.comparison.get());
        EXPECT_THAT(filledCaption(page.caption, source), testing::Not(testing::ContainsRegex("\\{|–")));
        EXPECT_TRUE(!page.claims.empty() || page.hasChallenge() || page.caption.find('{') == std::string::npos);
        for (const std::string& claim : page.claims)
            EXPECT_TRUE(claimHolds(claim, source)) << claim << " is " << filledCaption(claim, source);
    }
}

TEST_P(BundledLesson, EveryPageIsFullAndWellLaidOut)
{
    const Build build = lessonBuild(lesson, lessonEnvironment(), {}, false).finish();
    for (const Build::Entry& entry : build.entries)
        for (const ExportOptions& options : {ExportOptions{.size = {1024, 768}}, ExportOptions{.size = {1920, 1080}},
                                             ExportOptions{.preset = indexOf(presets(), "column", &Preset::name)}}) {
            const Frame frame = entry.frame();
            const QSize size = checkedSize(frame, options, FileFormat::Png);
            SCOPED_TRACE(fmt::format("{} at {}", lesson.pageName(entry.page), size.width()));
            const FramePicture drawn = framePicture(frame, options, size);
            EXPECT_TRUE(isWellLaidOut(drawn.picture, drawn.area))
                << " @ " << lesson.pageName(entry.page) << size.width();
            expectBackRowReads(drawn.picture);
            // A message in place of a figure is a few marks.
            EXPECT_GT(drawn.picture.marks.size(), lesson.pages[entry.page].hasScene() ? 15 : 4);
        }
}

TEST_P(BundledLesson, StatesItsGoalsAsksTwiceAndClosesWithTheFormula)
{
    EXPECT_THAT(lesson.pages.front().markdown, testing::StartsWith("After this lesson you can"));
    EXPECT_TRUE(std::any_of(lesson.pages.begin(), lesson.pages.end() - 3, std::mem_fn(&Page::hasQuiz)));
    EXPECT_TRUE(lesson.pages.end()[-2].hasQuiz());
    EXPECT_THAT(lesson.pages.back().markdown,
                testing::AllOf(testing::StartsWith("$$"), testing::ContainsRegex("\\((19|20)..\\)"),
                               testing::HasSubstr("```python")));
    for (const Page& page : lesson.pages) {
        EXPECT_TRUE(page.hasQuiz() || !page.explanation.empty()) << page.title;
        EXPECT_EQ(page.quiz.reasons.size(), page.quiz.choices.size()) << page.title;
        EXPECT_LE(std::ranges::count(page.quiz.reasons, ""), 1) << page.title;
    }
    EXPECT_TRUE(isAmong(GetParam(), lessonNames())) << "it is in no course";
    EXPECT_FALSE(QImage(QString::fromStdString(":/covers/" + GetParam() + ".png")).isNull());
}

TEST_P(BundledLesson, ItsWorksheetIsItsOwn)
{
    const int page = indexOf(lesson.pages, true, &Page::worksheet);
    ASSERT_GE(page, 0);
    const Homework homework = homeworkOf({.lesson = lesson}, lessonEnvironment()).finish();
    EXPECT_GE(homework.quizzes.size(), 2U);
    EXPECT_EQ(homework.scenes,
              lesson.pages[page].hasScene() ? std::vector{lesson.pages[page].scene} : std::vector<Scene>());
}

TEST_P(BundledLesson, GivesEveryStudentTheSameStagesToWork)
{
    const Homework own = homeworkOf({.lesson = lesson}, lessonEnvironment()).finish();
    if (own.worksheets.empty())
        return; // it has only quizzes
    const Homework varied = homeworkOf({.lesson = lesson, .variants = 8}, lessonEnvironment()).finish();
    ASSERT_EQ(varied.worksheets.size(), 8U);
    for (const Worksheet& worksheet : varied.worksheets) {
        EXPECT_EQ(collect(worksheet.tasks, &WorksheetTask::stage),
                  collect(own.worksheets[0].tasks, &WorksheetTask::stage));
        EXPECT_EQ(worksheet.row, own.worksheets[0].row);
    }
}

TEST(LessonWorksheet, GivesTheSinkThatItsSoftmaxNeeds)
{
    const Homework homework =
        homeworkOf({.lesson = bundledLesson("windows"), .variants = 6}, lessonEnvironment()).finish();
    for (const Worksheet& worksheet : homework.worksheets) {
        const std::vector<double>& scores = worksheet.tasks.front().tables.back().numbers;
        const double sink = worksheet.given.at(indexOf(worksheet.given, "sink", &WorksheetTable::block)).numbers.at(0);
        EXPECT_NE(scores[0], scores[1]); // the two that are visible
        EXPECT_NEAR(worksheet.tasks.back().tables.back().numbers[0],
                    std::exp(scores[0]) / (std::exp(scores[0]) + std::exp(scores[1]) + std::exp(sink)), 1e-12);
    }
}

TEST(LessonWorksheet, TakesAQuotientOfThePrintedNumbers)
{
    const Homework homework =
        homeworkOf({.lesson = bundledLesson("gradients"), .variants = 15}, lessonEnvironment()).finish();
    int quotients = 0;
    for (const std::vector<Blank>& blanks : homework.blanks)
        for (const Blank& blank : blanks)
            if (blank.table->block == homework.worksheets[0].tasks[1].tables[0].block && blank.answer != 0) {
                const double printed = std::round(-1000 / blank.answer) / 1000; // ∂L/∂α = −1/α
                EXPECT_NEAR(-1 / printed, blank.answer, blank.within);
                ++quotients;
            }
    EXPECT_EQ(quotients, 15);
}

/// The blocks that a worksheet's numbers rest on, and that it neither gives nor asks for.
std::set<std::string> missingFrom(const Worksheet& worksheet, const Sheet& sheet)
{
    std::vector<std::string> seen = collect(worksheet.given, &WorksheetTable::block);
    std::set<std::string> missing;
    const std::function<void(const std::string&)> follow = [&](const std::string& id) {
        if (isAmong(id, seen))
            return;
        seen.push_back(id);
        const Block& block = sheet.block(id);
        if (!block.derive)
            missing.insert(id);
        for (int i = 0, cols = block.numbers.cols(); i < sizeOf(block.numbers.values()); ++i)
            for (const Cell& operand : sheet.explain({id, i / cols, i % cols}, 64).operands)
                follow(operand.block == "open/key" ? "keys" : operand.block); // that is one of them
    };
    for (const WorksheetTask& task : worksheet.tasks)
        for (const WorksheetTable& table : task.tables)
            follow(table.block);
    return missing;
}

TEST(ExampleWorksheets, CanBeWorkedFromWhatTheyGive)
{
    int worked = 0;
    for (const std::string& name : exampleNames()) {
        const Scene scene = exampleScene(name);
        Trace trace;
        int step = 0;
        if (!scene.model->scoreIsInScene() ||
            !refusalOf([&] { step = exerciseStep(trace = evaluate(scene), 0); }).empty())
            continue;
        const Worksheet worksheet = makeWorksheet(trace, 0, {});
        EXPECT_THAT(missingFrom(worksheet, trace.sheet({.step = step})), testing::IsEmpty()) << name;
        EXPECT_GE(worksheet.tasks.size(), 3U) << name;
        ++worked;
    }
    EXPECT_GT(worked, 20);
}

TEST_P(BundledLesson, ItsWorksheetCanBeWorkedFromWhatItGives)
{
    const Page& page = lesson.pages.at(indexOf(lesson.pages, true, &Page::worksheet));
    if (!page.hasScene())
        return; // it has only quizzes
    const Trace trace = evaluate(page.scene, lessonEnvironment());
    const int walk = page.walkIn(trace);
    const Sheet sheet = trace.sheet({.walk = walk, .step = page.end(trace.walks[walk]).step});
    EXPECT_THAT(missingFrom(makeWorksheet(trace, page), sheet), testing::IsEmpty());
}

TEST_P(BundledLesson, IsWellLaidOutInEveryLanguage)
{
    for (const char* language : {"de", "es", "zh"}) {
        const ChosenLanguage chosen(language);
        Lesson translated = bundledLesson(GetParam());
        EXPECT_EQ(translated.language, language);
        for (Page& page : translated.pages) // an experiment takes seconds
            page = page.experiment == Experiment::None ? page : Page{.title = page.title, .caption = page.caption};
        const Build build = lessonBuild(translated, lessonEnvironment(), {}, true).finish();
        EXPECT_THAT(build.warnings, testing::IsEmpty());
        for (const Build::Entry& entry : build.entries)
            for (const QSize size : {QSize(1024, 768), QSize(1920, 1080)}) {
                const FramePicture drawn = framePicture(entry.frame(), {.size = size}, size);
                EXPECT_TRUE(isWellLaidOut(drawn.picture, drawn.area))
                    << " @ " << language << ", page " << entry.page + 1 << ", " << size.width();
            }
    }
}

/// The figures, or the words, span at least half of the room in one direction.
TEST_P(BundledLesson, NoSlideIsMostlyBlank)
{
    std::erase_if(lesson.pages, [](const Page& page) { return page.cover || page.experiment != Experiment::None; });
    for (const Build::Entry& entry : lessonBuild(lesson, lessonEnvironment(), {}, true).finish().entries) {
        const Picture picture = framePicture(entry.frame(), {.size = slideDesign}, slideDesign).picture;
        QRectF used;
        for (const Mark& mark : picture.marks)
            if (!isAmong(mark.key, std::array{"title", "status", "rule", "band"}) && !mark.key.starts_with("caption") &&
                !mark.key.starts_with("line/"))
                used |= mark.rect.normalized();
        EXPECT_GT(std::max(used.width() / slideDesign.width(), used.height() / slideDesign.height()), 0.5)
            << lesson.pageName(entry.page);
    }
}

/// Without fields, code and the titles of papers.
QString proseOf(Lesson lesson)
{
    static const QRegularExpression others(R"(\{[^}]*\}|```.*?```|(?<!\*)\*[A-Z][^*]*\*)",
                                           QRegularExpression::DotMatchesEverythingOption);
    for (Page& page : lesson.pages)
        page.notes = page.scene.title = "";
    QString prose;
    for (const std::string* text : lesson.texts())
        prose += QString::fromStdString(*text).remove(others) + "\n";
    return prose;
}

TEST(Courses, UseNoTermBeforeItsLesson)
{
    std::map<std::string, std::set<std::string>> taught;
    for (const Course& course : courses()) {
        std::set<std::string>& known = taught[course.name] = std::set(taught[course.follows]);
        for (const std::string& name : course.lessons) {
            const std::vector<std::string>& fresh = course.terms.at(name);
            known.insert(fresh.begin(), fresh.end());
            const QString prose = proseOf(bundledLesson(name));
            for (const GlossaryEntry& entry : glossary()) {
                const bool used = prose.contains(QRegularExpression("\\b" + displayText(entry.term) + "s?\\b",
                                                                    QRegularExpression::CaseInsensitiveOption));
                EXPECT_TRUE(used ? known.contains(entry.term) : !isAmong(entry.term, fresh))
                    << entry.term << " in " << name << " of " << course.name;
            }
            for (const std::string& term : fresh)
                EXPECT_TRUE(isAmong(term, glossary(), &GlossaryEntry::term)) << term;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Lessons, BundledLesson, testing::ValuesIn(namesIn("resources/lessons")));

/// WCAG 2.1, success criterion 1.4.3.
double contrastOf(const QColor& a, const QColor& b)
{
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
    };
    return (std::max(luminance(a), luminance(b)) + 0.05) / (std::min(luminance(a), luminance(b)) + 0.05);
}

TEST(Contrast, TextOnEveryCellColourReachesFourAndAHalf)
{
    for (const Theme theme : {Theme::Light, Theme::Dark, Theme::HighContrast, Theme::Grey}) {
        const DrawingStyle style(theme);
        for (int i = 0; i <= 200; ++i)
            for (const QColor& cell :
                 {style.weightColour(ColourMap::Cividis, i / 200.0), style.weightColour(ColourMap::Viridis, i / 200.0),
                  style.weightColour(ColourMap::Grey, i / 200.0), style.scoreColour(i / 100.0 - 1)})
                EXPECT_GE(contrastOf(inkOn(cell), cell), 4.5);
        const auto trace = std::make_shared<const Trace>(evaluate(example("black-cat")));
        for (const Mark& mark : stageFigure(style, Moment(trace, {.playhead = {1, 5}}), {1280, 800}).marks)
            if (mark.target.kind == Target::Kind::Number && !mark.text.isEmpty()) {
                QColor opaque = mark.fill;
                opaque.setAlpha(255);
                EXPECT_GE(contrastOf(mark.ink, mixed(style.paper, opaque, mark.fill.alphaF())), 4.5) << mark.key;
            }
    }
}

} // namespace
} // namespace attnlab::test
