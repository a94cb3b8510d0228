#include "core/lesson/lesson_file.h"
#include "tests/ui/promises/command_fixture.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/examples.h"
#include "ui/document/opened_file.h"

namespace attnlab::test {
namespace {

void copyModel(const std::string& bundled, const std::filesystem::path& to)
{
    std::filesystem::create_directories(to.parent_path());
    replaceFile(to, readBytes(sourcePath("resources/models/" + bundled + ".safetensors")));
}

TEST_F(Commands, NoHandOutHasAFolderOrTheUsersOwnKeys)
{
    copyModel("en-fr-dot", "private/mine.safetensors");
    replaceFile("scene.json", R"({"attnlab": 1, "model": "trained", "weights": "private/mine.safetensors",
                                  "text": "a cat", "remarks": "private words"})");
    for (const QString name : {"a.png", "a.svg", "a.html"}) {
        succeed("export scene.json --pin scene.json --carry-scene -o " + name);
        const OpenedFile file = openFile(name);
        const Page* view = std::get_if<Page>(&file);
        const std::string carried =
            lessonText(view != nullptr ? Lesson{{}, {*view}} : std::get<CarriedLesson>(file).lesson);
        EXPECT_THAT(carried, testing::AllOf(HasSubstr(R"("mine.safetensors")"), Not(HasSubstr("private"))));
        EXPECT_THAT(readBytes(name.toStdString()), Not(HasSubstr("private")));
    }
    succeed("export scene.json --notes -o a.pptx");
    EXPECT_THAT(deckText("a.pptx"), Not(HasSubstr("private")));
    succeed("export --example black-cat -o a.png");
    succeed("export scene.json --carry-scene -o private/beside.png");
    EXPECT_THAT(run("run private/beside.png").out, HasSubstr("chat"));
}

TEST_F(Commands, ASlideNamesAMissingModelAndNothingElse)
{
    writeLesson(R"({"scene": {"model": "trained", "weights": "/home/private/mine.safetensors", "text": "a cat"}})");
    const Finished result = run("export lesson.json -o a.pdf");
    EXPECT_THAT(result.err, HasSubstr("/home/private/mine.safetensors")); // its author is told everything
    succeed("export lesson.json -o a.pptx");
    succeed("export lesson.json -o a.html");
    EXPECT_THAT(pdfText("a.pdf"), HasSubstr("This needs the model “mine.safetensors”."));
    for (const std::string& text : {pdfText("a.pdf"), deckText("a.pptx"), readBytes("a.html")})
        EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("private"), HasSubstr("en-fr-dot"))));
}

TEST_F(Commands, ADeckHasTheNotesOnlyWhenAsked)
{
    writeLesson(R"({"markdown": "Shown", "notes": "Whispered"})");
    succeed("export lesson.json -o a.pptx");
    EXPECT_THAT(deckText("a.pptx"), testing::AllOf(HasSubstr("Shown"), Not(HasSubstr("Whispered"))));
    succeed("export lesson.json --notes -o a.pptx");
    EXPECT_THAT(deckText("a.pptx"), HasSubstr("Whispered"));
}

TEST_F(Commands, AClaimThatFailsIsReportedOnAnUneditedPage)
{
    writeLesson(R"({"scene": "black-cat", "caption": "True", "claims": ["{strongest chat} = cat"]},
                   {"scene": "black-cat", "caption": "False", "claims": ["{strongest chat} = black"]})");
    const Finished result = run("export lesson.json --pages -o a.pdf");
    EXPECT_EQ(result.err, "attnlab: lesson.json: page 2: the caption does not hold for these numbers\n");
    EXPECT_FALSE(pdfPages("a.pdf").at(0).contains("does not hold"));
    EXPECT_TRUE(pdfPages("a.pdf").at(1).contains("does not hold"));
}

/// A scene that names a model in the user's data folder, as one from Train live does.
class OwnModel : public LectureWindow {
protected:
    void SetUp() override
    {
        LectureWindow::SetUp();
        copyModel("en-fr-dot", kept);
        document.open(trainedScene("live", "I have a black cat."));
        press(Qt::Key_S, Qt::ControlModifier);
        answer(path);
        EXPECT_THAT(asked<QMessageBox>().text().toStdString(), HasSubstr("“live” is a model of your own"));
    }
    void TearDown() override { std::filesystem::remove(kept); }

    std::filesystem::path kept = (dataFolder() + "/models/live.safetensors").toStdString();
    QString path = folder.filePath("scene.json");
};

TEST_F(OwnModel, AnotherOfItsNameIsNoticed)
{
    answer(QMessageBox::No);
    press(Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(QApplication::activeModalWidget(), nullptr); // it is offered once
    EXPECT_EQ(runAttnlab({"run", path}).status, 0);

    copyModel("en-fr-general", kept);
    const Finished result = runAttnlab({"run", path});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("is not the one that this scene was saved with"));
    EXPECT_EQ(runAttnlab({"run", path, "--model", "live"}).status, 0);
    const QString lesson = folder.filePath("lesson.json");
    replaceFile(lesson.toStdString(), lessonText({"", {{.title = "Mine", .scene = readScene(path.toStdString())}}}));
    const QStringList exporting{"export", lesson, "--pages", "-o", folder.filePath("a.pdf")};
    EXPECT_THAT(runAttnlab(exporting).err, HasSubstr("page 1: The model “live” here is not the one"));
    EXPECT_THAT(runAttnlab(exporting + QStringList{"--model", "live"}).err,
                testing::MatchesRegex("(attnlab: . of .\n)*"));

    window.files().openPath(path);
    settle();
    EXPECT_EQ(document.trace(), nullptr);
    click("stage", placeOf("stage", {Target::Kind::Remedy}));
    ASSERT_NE(document.trace(), nullptr);
    EXPECT_TRUE(near(
        document.trace()->sites[0].numbers.weights(),
        evaluate(trainedScene("en-fr-general", "I have a black cat."), programEnvironment()).sites[0].numbers.weights(),
        0));
}

TEST_F(OwnModel, ACopyBesideTheFileComesFirst)
{
    answer(QMessageBox::Yes);
    copyModel("en-fr-general", kept);
    window.files().openPath(path);
    ASSERT_NE(document.trace(), nullptr);
    EXPECT_TRUE(near(
        document.trace()->sites[0].numbers.weights(),
        evaluate(trainedScene("en-fr-dot", "I have a black cat."), programEnvironment()).sites[0].numbers.weights(),
        0));
}

} // namespace
} // namespace attnlab::test
