#include "core/base/number_text.h"
#include "core/files/text_file.h"
#include "core/homework/worksheet.h"
#include "tests/support/scenes.h"
#include "tests/ui/programs.h"
#include "ui/document/examples.h"
#include "ui/document/opened_file.h"
#include "ui/export/build.h"

#include <QtWidgets>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

class Slides : public testing::Test {
protected:
    /// Of black-cat, whose four steps have six stages each.
    Finished exportTo(const QString& name, const QStringList& flags) const
    {
        return runAttnlab(QStringList{"export", "--example", "black-cat", "-o", folder.filePath(name)} + flags);
    }

    QStringList files() const
    {
        return QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    QTemporaryDir folder;
};

TEST_F(Slides, APdfHasAPageForEachStageAndShowsNoResultEarly)
{
    ASSERT_EQ(exportTo("steps.pdf", {"--view", "steps"}).status, 0);
    const QStringList pages = pdfPages(folder.filePath("steps.pdf"));
    ASSERT_EQ(pages.size(), 24);
    EXPECT_FALSE(pages[0].contains("0.85"));
    EXPECT_TRUE(pages[1].contains("0.85"));
}

TEST_F(Slides, NumberedFilesAreAllWrittenOrNone)
{
    QDir(folder.path()).mkdir("s-05.svg");
    EXPECT_THAT(exportTo("s.svg", {"--view", "steps", "--step", "2", "--build"}).err, HasSubstr("s-05.svg"));
    EXPECT_EQ(files(), QStringList{"s-05.svg"});
    QDir(folder.path()).rmdir("s-05.svg");
    EXPECT_EQ(exportTo("s.svg", {"--view", "steps", "--step", "2", "--build"}).status, 0);
    EXPECT_EQ(files().join(' '), "s-01.svg s-02.svg s-03.svg s-04.svg s-05.svg s-06.svg");
}

TEST_F(Slides, AGifLoopsAndMovesBetweenItsStages)
{
    ASSERT_EQ(exportTo("a.gif", {"--view", "steps", "--step", "1", "--size", "321x240"}).status, 0);
    QImageReader reader(folder.filePath("a.gif"));
    EXPECT_EQ(reader.loopCount(), -1);
    EXPECT_GT(reader.imageCount(), 5 * 6);
    const QImage first = reader.read();
    EXPECT_EQ(first.size(), QSize(321, 240));
    EXPECT_EQ(first.pixelColor(0, 0), Qt::white);
}

TEST_F(Slides, PresetsSetTheShapeAndGreyscaleHasNoColour)
{
    exportTo("wide.png", {"--preset", "16:9"});
    exportTo("grey.png", {"--preset", "greyscale", "--view", "steps+heatmap", "--stage", "sum", "--size", "640x360"});
    EXPECT_EQ(QImage(folder.filePath("wide.png")).size(), QSize(1920, 1080));
    const QImage grey(folder.filePath("grey.png"));
    EXPECT_TRUE(!grey.isNull() && grey.allGray());
}

TEST_F(Slides, APictureCarriesItsSceneOnlyWhenAsked)
{
    for (const QString name : {"a.png", "a.svg"}) {
        exportTo(name, {});
        EXPECT_THAT(runAttnlab({"run", folder.filePath(name)}).err, HasSubstr("carries no scene"));
        exportTo(name, {"--carry-scene", "--step", "2", "--stage", "weigh"});
        const Page view = std::get<Page>(openFile(folder.filePath(name)));
        EXPECT_TRUE(view.scene == example("black-cat"));
        EXPECT_EQ(view.from, (Bookmark{1, "weigh"}));
        EXPECT_THAT(runAttnlab({"run", folder.filePath(name)}).out, HasSubstr("le chat noir"));
    }
}

TEST_F(Slides, ALessonIsOnePdfWithItsCaptions)
{
    EXPECT_THAT(runAttnlab({"list", "lessons"}).out, HasSubstr("2-decoder\n"));
    runAttnlab({"export", "--lesson", "2-decoder", "--pages", "-o", folder.filePath("lesson.pdf")});
    const QStringList pages = pdfPages(folder.filePath("lesson.pdf"));
    ASSERT_EQ(pages.size(), bundledLesson("2-decoder").pages.size() + 3); // each quiz takes two
    EXPECT_THAT(pages[2].simplified().toStdString(), HasSubstr("takes most: 0.85"));
}

TEST_F(Slides, AWorksheetKeepsItsAnswersOnTheirOwnPages)
{
    const QString path = folder.filePath("sheet.pdf");
    runAttnlab({"worksheet", "--example", "black-cat", "-o", path});
    const QStringList pages = pdfPages(path);
    ASSERT_EQ(pages.size(), 2);
    EXPECT_FALSE(pages[0].contains("0.85"));
    EXPECT_TRUE(pages[1].contains("0.85"));
    runAttnlab({"worksheet", "--variants", "30", "--seed", "4", "-o", path});
    const QStringList variants = pdfPages(path);
    ASSERT_EQ(variants.size(), 32); // and the key
    EXPECT_TRUE(variants[29].contains("Variant 30") && variants[30].contains("For marking"));
    EXPECT_THAT(runAttnlab({"worksheet", "--example", "translator", "-o", path}).err, HasSubstr("a worksheet takes"));
}

TEST_F(Slides, TheFlagForALessonTakesItsFileToo)
{
    const QString path = folder.filePath("sheet.pdf");
    const QString lesson = QString::fromStdString(sourcePath("resources/lessons/2-decoder.json").string());
    ASSERT_EQ(runAttnlab({"worksheet", "--lesson", lesson, "-o", path}).status, 0);
    EXPECT_TRUE(pdfPages(path)[0].contains("A decoder, step by step"));
}

TEST_F(Slides, AKeyHasTheAnswersAndATableForMarking)
{
    const QString path = folder.filePath("sheet.pdf");
    const QString key = folder.filePath("key.pdf");
    ASSERT_EQ(runAttnlab({"worksheet", "--lesson", "2-decoder", "-o", path, "--key", key}).status, 0);
    const QString exercises = pdfPages(path).join("");
    EXPECT_TRUE(exercises.contains("Two words have the scores") && !exercises.contains("0.88"));
    EXPECT_EQ(exercises.count("Name:"), 1);
    EXPECT_TRUE(pdfPages(key).join("").contains("0.88")); // e³ / (e + e³)

    runAttnlab({"worksheet", "--variants", "30", "--seed", "4", "-o", path, "--key", key});
    EXPECT_EQ(pdfPages(path).size(), 30);
    const QStringList pages = pdfPages(key);
    ASSERT_EQ(pages.size(), 2);
    const Scene last = seededExercises("dot", 4, 30).back();
    const Matrix& query = last.numbers("queries");
    const Matrix& keys = last.numbers("keys");
    EXPECT_THAT(pages[0].simplified().toStdString(),
                HasSubstr(" 30 " + numberText(query(0, 0) * keys(0, 0) + query(0, 1) * keys(0, 1), 2)));
    EXPECT_TRUE(pages[0].contains("1. score (±0.01)")); // of whole numbers, so nothing but the last digit

    QFile::remove(path);
    EXPECT_THAT(runAttnlab({"worksheet", "-o", path, "--key", path}).err, HasSubstr("two outputs have this name"));
    EXPECT_EQ(runAttnlab({"worksheet", "-o", path, "--key", folder.filePath("no/key.pdf")}).status, 1);
    EXPECT_EQ(files(), QStringList{"key.pdf"});
}

TEST_F(Slides, AWebPageCarriesItsLessonAndItsNotesOnlyWhenAsked)
{
    const QString path = folder.filePath("lesson.html");
    const Lesson lesson = bundledLesson("2-decoder");
    runAttnlab({"export", "--lesson", "2-decoder", "--notes", "-o", path});
    EXPECT_TRUE(std::get<CarriedLesson>(openFile(path)).lesson == lesson);
    runAttnlab({"export", "--lesson", "2-decoder", "-o", path});
    EXPECT_LT(QFileInfo(path).size(), 3'000'000);
    EXPECT_EQ(std::get<CarriedLesson>(openFile(path)).lesson.pages[0].notes, "");
    EXPECT_THAT(readText(path.toStdString()), testing::Not(HasSubstr("Take a vote")));
    QFile::resize(path, QFileInfo(path).size() - 100);
    EXPECT_THAT(runAttnlab({"run", path}).err, HasSubstr("lesson.html: this web page is cut short"));

    exportTo("scene.html", {});
    EXPECT_TRUE(std::get<Page>(openFile(folder.filePath("scene.html"))).scene == example("black-cat"));
    Lesson own{{}, {{.scene = trainedScene("/home/someone/mine.safetensors", "a cat")}}};
    EXPECT_EQ(own.published(false).pages[0].scene.setting<std::string>("weights"), "mine.safetensors");
}

TEST_F(Slides, AColumnIsThreeInchesWideAndExcelGetsItsMark)
{
    exportTo("a.png", {"--preset", "column"});
    const QImage column(folder.filePath("a.png"));
    EXPECT_NEAR(1.0 * column.width() / column.dotsPerMeterX() / 0.0254, 3.3, 0.05);
    exportTo("a.svg", {"--preset", "column"});
    EXPECT_THAT(readText(folder.filePath("a.svg").toStdString()), HasSubstr(R"(width="84.6)"));
    exportTo("a.csv", {"--excel", "--rows", "2-3", "--columns", "3"});
    EXPECT_THAT(readBytes(folder.filePath("a.csv").toStdString()),
                testing::MatchesRegex("\xEF\xBB\xBF,cat\nchat,0.689[0-9]*\nnoir,0.067[0-9]*\n"));
    EXPECT_THAT(exportTo("b.png", {"--rows", "5-"}).err, HasSubstr("starts at row 5, but the heatmap has 4 rows"));
    EXPECT_EQ(exportTo("b.png", {"--columns", "3-2"}).status, 2);
}

} // namespace
} // namespace attnlab::test
