#include "core/scene/edits.h"
#include "tests/ui/layout_faults.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/figures/canvas/illustration.h"

namespace attnlab::test {
namespace {

using testing::HasSubstr;

TEST(Markdown, HasEmphasisListsAndFormulasAndNoHtml)
{
    const MarkedText text = parseMarkdown(
        "# Head\n- a *b* **c** $x_1 * y_2$\n  - <b>deep</b> & $5 and $6\n1. one $$\\sum$$\n2. \\$two\\$", {});
    ASSERT_EQ(text.size(), 6);
    EXPECT_TRUE(text[0].heading);
    EXPECT_TRUE(
        text[1].spans ==
        std::vector<Span>({{"a "}, {"b", Face::Italic}, {" "}, {"c", Face::Bold}, {" "}, {"x_1 * y_2", Face::Math}}));
    EXPECT_EQ(plainText({text[2]}), "<b>deep</b> & $5 and $6");
    EXPECT_EQ(text[2].depth, 2);
    EXPECT_TRUE(text[4].display);
    EXPECT_EQ(std::pair(text[5].number.value_or(0), plainText({text[5]})), std::pair(2, QString("$two$")));
}

TEST(Markdown, AFieldsWordStaysTextAndSoDoesACaption)
{
    Scene scene = example("black-cat");
    setLabel(scene, "keys", 0, "*a*$b$");
    const Moment moment(std::make_shared<const Trace>(evaluate(scene)), {.playhead = {3, 5}});
    const Slide slide = pageSlide({.caption = "2 * 3 * $x$", .scene = scene, .markdown = "{strongest #1}"}, scene,
                                  moment, FigureId::Steps, {});
    EXPECT_TRUE(slide.words.text[0].spans == std::vector<Span>{{"*a*$b$"}});
    EXPECT_EQ(slide.caption.spans, (std::vector<Span>{{"2 * 3 * "}, {"x", Face::Math}}));
}

TEST(Markdown, TexIsSetAsItsSymbolsAndAnUnknownCommandKeepsItsPlace)
{
    const auto set = [](const QString& tex) {
        QString text;
        for (const Formula::Run& run : DrawingStyle().typeset(tex, 20)->runs)
            text += run.text;
        return text;
    };
    EXPECT_EQ(set(R"(\mathrm{softmax}(QK^\top / d_k) \cdot \alpha - 1)"), "softmax(𝑄𝐾⊤/𝑑𝑘)⋅𝛼−1");
    EXPECT_EQ(set(R"(\nosuch)"), "?");
    EXPECT_EQ(set(QString(100'000, '{')), "");
}

TEST(SlideWords, ShrinkToFitAndSayWhenTheyCannot)
{
    const auto frameOf = [](int bullets, const QSize& size) {
        const Page page{.title = "Many",
                        .markdown = QString("- Attention lets a decoder look back at $h_j$, for every word.\n")
                                        .repeated(bullets)
                                        .toStdString()};
        const Moment moment{Problem()};
        const Slide slide = pageSlide(page, {}, moment, page.view, "1 / 2");
        return slideFrame(slide, {{}, slide, moment, size});
    };
    for (const QSize& size : {QSize(1024, 768), QSize(1920, 1080)})
        for (const int bullets : {1, 8, 20, 60}) {
            const Picture picture = frameOf(bullets, size);
            EXPECT_TRUE(isWellLaidOut(picture, size)) << bullets;
            EXPECT_EQ(markOf(picture, "status").text.contains("no room"), bullets == 60);
        }
}

TEST(Illustrations, AreScaledDownWithoutTheirNotesAndDamageIsRefused)
{
    const QTemporaryDir folder;
    QImage photo(4000, 1000, QImage::Format_RGB32);
    photo.fill(Qt::red);
    photo.setText("place", "my-home-address");
    for (const QString name : {"a.png", "a.JPG"}) {
        ASSERT_TRUE(photo.save(folder.filePath(name)));
        const Illustration picture{illustrationData(folder.filePath(name))};
        EXPECT_EQ(imageOf(picture).size(), QSize(1920, 480));
        EXPECT_EQ(formatOf(picture), name == "a.png" ? "png" : "jpeg");
        EXPECT_TRUE(imageOf(picture).textKeys().isEmpty());
    }
    QFile::resize(folder.filePath("a.png"), 200);
    EXPECT_THAT(refusal([&] { illustrationData(folder.filePath("a.png")); }),
                HasSubstr("a.png: the picture is damaged"));
    EXPECT_THAT(refusal([] { lessonFromText(R"({"attnlab": 1, "pages": [{"picture": {"data": "AAAA"}}]})"); }),
                HasSubstr("pages[0]: picture: it is not a PNG or JPEG"));
}

TEST_F(LectureWindow, AWholeLectureIsWrittenInThePanel)
{
    Lecture& lecture = window.lecture();
    const auto fill = [this](const QString& name, const QString& text) {
        ASSERT_TRUE(child(name).isVisible()) << name.toStdString();
        child(name).setFocus();
        for (const QString& line : text.split('\n')) {
            type(line);
            if (!text.endsWith(line))
                QTest::keyClick(&child(name), Qt::Key_Return);
        }
    };
    press(Qt::Key_M, Qt::ControlModifier);
    click("Quiz tab");
    fill("Question", "How much for *the*?");
    press(Qt::Key_PageDown); // the answer, which is not there yet
    select({"weights", 0}, "slide stage");
    click("Take the answer");
    lecture.addPages({{.cover = false}});
    fill("Page title", "Summary");
    fill("Text", "- one\n- two");
    EXPECT_FALSE(document.edit("none", [](Scene& scene) { scene.title = "x"; }));
    click("Quiz tab");
    fill("Question", "Sure?");
    fill("Choices", "yes\nno");
    fill("Answer", "A");
    lecture.save(folder.filePath("mine.json"));

    const Lesson saved = std::get<Lesson>(openFile(folder.filePath("mine.json")));
    EXPECT_EQ(saved.pages[0].quiz.answer, "{weight #1 #1}");
    EXPECT_FALSE(saved.pages[1].hasScene());
    EXPECT_EQ(saved.pages[1].markdown, "- one\n- two");
    EXPECT_TRUE(saved.pages[1].quiz == Quiz({"Sure?", {"yes", "no"}, "A"}));
    EXPECT_TRUE(readLink("attnlab:" + linkFragment(lecture)).lesson.pages[0] == saved.pages[1]);
}

TEST_F(LectureWindow, AQuizHidesItsAnswerUntilTheNextPress)
{
    Lecture& lecture = window.lecture();
    const Lesson lesson = bundledLesson("2-decoder");
    lecture.open(lesson, {}, indexOf(lesson.pages, std::string("Guess first"), &Page::title));
    const auto expectHidden = [&] {
        EXPECT_FALSE(plainText({lecture.slide().caption}).contains("1.9"));
        EXPECT_EQ(lecture.slide().words.answer.text, "");
    };
    expectHidden();
    press(Qt::Key_PageDown);
    EXPECT_EQ(lecture.slide().words.answer.choice, 2);
    EXPECT_THAT(plainText({lecture.slide().caption}).toStdString(), HasSubstr("= 1.9"));
    press(Qt::Key_PageUp);
    expectHidden();
}

TEST_F(LectureWindow, TheClassDesignsAQueryAndThePageChecksIt)
{
    Lecture& lecture = window.lecture();
    const Lesson lesson = bundledLesson("3-lookup");
    lecture.open(lesson, {}, indexOf(lesson.pages, true, &Page::hasChallenge));
    const auto setQuery = [&](const QString& x, const QString& y) {
        EXPECT_FALSE(lecture.slide().words.solved());
        EXPECT_TRUE(plainText({lecture.slide().caption}).endsWith(displayText(player.moment()->sentence())));
        for (const auto& [col, text] : {std::pair(0, x), std::pair(1, y)}) {
            select({"query", 0, col}, "slide stage");
            press(static_cast<Qt::Key>(text[0].unicode()));
            press(Qt::Key_Return);
        }
        EXPECT_TRUE(lecture.slide().words.solved());
    };
    setQuery("0", "4");
    press(Qt::Key_PageDown);
    EXPECT_EQ(document.scene().numbers("queries"), (Matrix{{0, 4}})); // the pages share it
    setQuery("2", "2");
    EXPECT_THAT(plainText({lecture.slide().caption}).toStdString(), HasSubstr("15.06")); // (30e² + 60e⁻⁴) / (2e² + e⁻⁴)
}

TEST_F(LectureWindow, AnEditOfASharedSceneShowsOnEveryPageUntilItIsPutBack)
{
    Lecture& lecture = window.lecture();
    const Page own{.scene = example("black-cat")};
    lecture.open({"Three", {own, own, {.scene = example("pooling")}}});
    const auto cosines = [&] {
        return collect(lecture.withLiveEdits().pages,
                       [](const Page& page) { return page.scene.attention.score.kind == "cosine" ? 1 : 0; });
    };
    press(Qt::Key_3);
    lecture.turnTo(2);
    lecture.shareSceneWith(0);
    EXPECT_THAT(cosines(), testing::ElementsAre(1, 0, 1));
    press(Qt::Key_R);
    lecture.turnTo(0);
    EXPECT_FALSE(lecture.hasLiveEdits());
    press(Qt::Key_3);
    lecture.updatePage();
    EXPECT_EQ(lecture.lesson().pages[2].scene.attention.score.kind, "cosine");
    lecture.shareSceneWith(Lecture::noPage);
    press(Qt::Key_1);
    EXPECT_THAT(cosines(), testing::ElementsAre(0, 0, 1));
}

TEST_F(LectureWindow, TypingReplacesANumberThatWasJustClicked)
{
    select({"keys", 0, 0});
    for (const Qt::Key key : {Qt::Key_Minus, Qt::Key_3, Qt::Key_Period, Qt::Key_5, Qt::Key_Return})
        press(key);
    EXPECT_EQ(document.scene().numbers("keys")(0, 0), -3.5);
    EXPECT_EQ(document.scene().attention.score.kind, "dot");
    press(Qt::Key_3);
    EXPECT_EQ(document.scene().attention.score.kind, "cosine");
    press(Qt::Key_PageDown);
    select({"scores", 0}); // it is computed, so the digits still choose the score
    press(Qt::Key_1);
    EXPECT_EQ(document.scene().attention.score.kind, "dot");
}

TEST_F(LectureWindow, ClickingAWordInTheArcsSelectsIt)
{
    press(Qt::Key_End);
    click("arcs");
    click("arcs view", placeOf("arcs view", Target::of(Target::Kind::ArcWord, SiteCell{-1, 2})));
    EXPECT_TRUE(player.moment()->view.arcWord == SiteCell({-1, 2}));
    EXPECT_TRUE(player.moment()->selectedSiteCell() == SiteCell({1, 2})); // “chat” looks hardest at “cat”
}

TEST(RareWords, AreMarkedAndPiecesMergeIntoWords)
{
    // In the training's English, “agreement” stands 23 times, “european” 14, “economic” 10, “august” 9 and “1992” once.
    Scene scene =
        trainedScene("en-fr-general", "The agreement on the European Economic Area was signed in August 1992.");
    const Trace pieces = evaluate(scene, programEnvironment());
    scene.settings["merge_words"] = true;
    const Trace words = evaluate(scene, programEnvironment());
    const Site& site = words.sites[0];
    EXPECT_EQ(listed(site.keys.shown(), " "),
              "the agreement on the european economic area was signed in august 1992 . </s>");
    EXPECT_THAT(site.keys.rare, testing::ElementsAre(4, 5, 10, 11));
    EXPECT_THAT(words.notice, HasSubstr("“european”, “economic”, “august”, “1992”"));
    EXPECT_EQ(pieces.sites[0].keys.shown()[2], "‑ment");
    EXPECT_NEAR(site.numbers.weight(0, 1), pieces.sites[0].numbers.weight(0, 1) + pieces.sites[0].numbers.weight(0, 2),
                1e-6);
    EXPECT_FALSE(evaluate(exampleScene("translator"), programEnvironment()).remedy);
    words.remedy.value_or(SceneAction()).edit(scene);
    EXPECT_EQ(scene.setting<std::string>("weights"), "google-t5/t5-small");
    EXPECT_THAT(scene.setting<std::string>("text"), testing::StartsWith("translate English to French: The agreement"));
}

} // namespace
} // namespace attnlab::test
