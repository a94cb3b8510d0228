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

TEST_F(Slides, ACancelledExportLeavesNothing)
{
    const auto moment =
        std::make_shared<const Moment>(std::make_shared<const Trace>(evaluate(example("pooling"))), Viewpoint());
    for (const char* name : {"a.png", "a.pdf", "a.gif"})
        for (const int last : {2, sizeOf(stageBuild(moment, "steps").entries)}) {
            Work<QStringList> work =
                exportBuild(stageBuild(moment, "steps"), {"steps", {200, 150}}, folder.filePath(name));
            while (work.progress().done < last)
                ASSERT_TRUE(work.advance());
        }
    EXPECT_TRUE(files().isEmpty());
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
    ASSERT_EQ(pages.size(), bundledLesson("2-decoder").pages.size());
    EXPECT_THAT(pages[1].simplified().toStdString(), HasSubstr("takes most: 0.85"));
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
    ASSERT_EQ(variants.size(), 60);
    EXPECT_TRUE(variants[29].contains("Variant 30") && variants[30].contains("Answers"));
    EXPECT_THAT(runAttnlab({"worksheet", "--example", "translator", "-o", path}).err, HasSubstr("a worksheet takes"));
}

} // namespace
} // namespace attnlab::test
