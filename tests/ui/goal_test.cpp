#include "core/scene/goal.h"
#include "tests/ui/programs.h"
#include "tests/ui/window_fixture.h"

#include <QMenu>
#include <QPushButton>

#include <gmock/gmock.h>

namespace attnlab::test {
namespace {

TEST_F(LectureWindow, AGoalIsSetByPointingAndARunIsOneUndo)
{
    document.open(example("self-attention"));
    player.goToEnd();
    player.selectInHeatmap({3, 1});
    press(Qt::Key_G, Qt::ShiftModifier);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr);
    EXPECT_EQ(menu->actions().front()->text(), "“sleeps” should look at “black”");
    menu->actions().front()->trigger();
    menu->close();
    settle();
    EXPECT_EQ(stageName(), "loss");
    const Scene aimed = document.scene();
    const double before = weightsOf(aimed)(3, 1);
    press(Qt::Key_G, {}, 30);
    EXPECT_GT(document.trace()->sites[0].numbers.weight(3, 1), std::max(0.8, before));
    EXPECT_TRUE(child("loss view").isVisible());
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(document.scene(), aimed);
}

TEST_F(LectureWindow, MakesAnExampleFromTypedWordsAndClickedLinks)
{
    press(Qt::Key_M, Qt::AltModifier);
    asked().findChild<QLineEdit*>("source")->setText("red wine");
    asked().findChild<QLineEdit*>("target")->setText("vin rouge");
    for (const char* link : {"vin → red", "vin → wine", "rouge → red", "rouge → wine"})
        click(link);
    click("make");
    ASSERT_TRUE(QTest::qWaitFor([&] { return document.scene().origin == Origin::Fitted; }, 20000));
    EXPECT_EQ(outputOf(document.scene()), "vin rouge </s>");
    EXPECT_GT(weightsOf(document.scene())(0, 1), 0.7);
}

TEST(CommandLine, LearnsAndKeepsTheLastGoodScene)
{
    const QTemporaryDir folder;
    const QString out = folder.filePath("out.json");
    const Scene start = example("learning");
    EXPECT_EQ(
        runAttnlab({"learn", "--example", "learning", "--steps", "50", "--rate", "0.2", "--only", "Wq", "-o", out})
            .status,
        0);
    const Scene learned = readScene(out.toStdString());
    EXPECT_EQ(learned.numbers("Wk"), start.numbers("Wk"));
    EXPECT_LT(evaluate(learned).gradients.value().loss, evaluate(start).gradients.value().loss / 2);
    const Finished diverged =
        runAttnlab({"learn", "--example", "saturation", "--rate", "1e6", "--only", "values", "-o", out});
    EXPECT_EQ(diverged.status, 1);
    EXPECT_THAT(diverged.err, testing::HasSubstr("diverges"));
    EXPECT_EQ(readScene(out.toStdString()).inputs, example("saturation").inputs);
}

} // namespace
} // namespace attnlab::test
