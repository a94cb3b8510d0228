#include "core/files/replace_file.h"
#include "tests/support/imports.h"
#include "tests/ui/window_fixture.h"
#include "ui/editors/heatmap_view.h"
#include "ui/export/render.h"

namespace attnlab::test {
namespace {

using testing::HasSubstr;

class ImportWindow : public LectureWindow {
protected:
    /// Pastes a file as a file manager copies it, and runs `answer` on the preview.
    void pasteFile(const std::string& name, std::string_view bytes, const std::function<void(QWidget&)>& answer)
    {
        const QString path = folder.filePath(QString::fromStdString(name));
        replaceFile(path.toStdString(), bytes);
        auto* data = new QMimeData;
        data->setUrls({QUrl::fromLocalFile(path)});
        QGuiApplication::clipboard()->setMimeData(data);
        press(Qt::Key_V, Qt::ControlModifier);
        answer(asked());
        settle();
    }

    /// Waits for the worker, which reads the file.
    static void expectText(QWidget& dialog, const char* label, const QString& part)
    {
        const auto* shown = dialog.findChild<QLabel*>(label);
        EXPECT_TRUE(QTest::qWaitFor([&] { return shown->text().contains(part); }, 60000))
            << shown->text().toStdString();
    }

    static void accept(QWidget& dialog)
    {
        auto* button = dialog.findChild<QPushButton*>("accept");
        EXPECT_TRUE(QTest::qWaitFor([&] { return button->isEnabled(); }, 60000));
        button->isEnabled() ? button->click() : void(dialog.close());
    }

    void openWeights(const Matrix& weights, const Labels& labels = {})
    {
        document.open(importWeights({"", {{{.matrices = {weights}}, {labels}, {labels}}}}, {}, "").scene);
        settle();
    }

    /// The pixels of the heatmap's cells that have this colour.
    int pixelsOf(QRgb wanted)
    {
        player.finishAnimation();
        auto& view = child<HeatmapView>("heatmap");
        const QImage image = view.grab(view.cells().cells).toImage().convertToFormat(QImage::Format_RGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
        return static_cast<int>(std::count(pixels, pixels + image.width() * image.height(), wanted));
    }

    // The ends of Matplotlib's cividis.
    const QRgb darkest = qRgb(0x00, 0x22, 0x4e);
    const QRgb brightest = qRgb(0xfe, 0xe8, 0x38);
};

TEST_F(ImportWindow, ThePreviewSaysWhatIsOddAndItsSwitchesMendIt)
{
    pasteFile("<b>&.csv", "0.2,0.5,0\n0.8,0.5,0\n0,0,0\n", [](QWidget& dialog) {
        expectText(dialog, "summary", "3 rows × 3 columns");
        expectText(dialog, "note", "The columns sum to 1");
        dialog.findChild<QCheckBox*>("Transpose")->click();
        QTest::keyClicks(dialog.findChild<QLineEdit*>("Columns"), "the cat");
        expectText(dialog, "note", "3 columns, 2 labels");
        EXPECT_FALSE(dialog.findChild<QPushButton*>("accept")->isEnabled());
        dialog.findChild<QCheckBox*>("Trim padding")->click();
        accept(dialog);
    });
    EXPECT_EQ(weightsOf(document.scene()), (Matrix{{0.2, 0.8}, {0.5, 0.5}}));
    EXPECT_EQ(player.moment()->site().keys.labels, (Labels{"the", "cat"}));
    EXPECT_EQ(document.file().path, ""); // so Save cannot overwrite the table
    press(Qt::Key_Right, {}, 2);
    EXPECT_EQ(player.moment()->step().row, 1);
}

TEST_F(ImportWindow, CancellingLeavesTheSceneAndLoadingAMatrixIsOneEdit)
{
    const char* table = "un,1.5,2\ndeux,3,4.5\n";
    pasteFile("keys.csv", table, [](QWidget& dialog) { dialog.close(); });
    EXPECT_EQ(document.scene(), example("black-cat"));
    pasteFile("keys.csv", table, [](QWidget& dialog) {
        auto* use = dialog.findChild<QComboBox*>("Use as");
        use->setCurrentText("keys of this scene");
        emit use->activated(use->currentIndex());
        accept(dialog);
    });
    EXPECT_EQ(document.scene().inputs.at("keys"), (Table{{"un", "deux"}, {{1.5, 2}, {3, 4.5}}}));
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(document.scene(), example("black-cat"));
}

TEST_F(ImportWindow, TwoReadingsAreShownAndOneIsChosen)
{
    pasteFile("five.npy", readBytes(importFixture("array-five-axes.npy")), [](QWidget& dialog) {
        expectText(dialog, "note", "counts the sentences");
        EXPECT_FALSE(dialog.findChild<QPushButton*>("accept")->isEnabled());
        dialog.findChild<QPushButton*>("reading 1")->click();
        accept(dialog);
    });
    EXPECT_EQ(document.scene().imported.stacks().size(), 3U);
}

TEST_F(ImportWindow, AnExportDrawsEveryScriptOrNamesTheOneThatItCannot)
{
    const auto exporting = [](std::string_view table) {
        const auto moment = std::make_shared<const Moment>(
            std::make_shared<const Trace>(evaluate(importedScene(table))), Viewpoint{.finished = true});
        return refusalOf([&] { renderFile({moment}, {}, FileFormat::Pdf); });
    };
    EXPECT_EQ(exporting(readBytes(importFixture("reported/no-font.csv"))), "");
    EXPECT_THAT(exporting(",\U00030000,b\nq,0.5,0.5\n"), HasSubstr("CJK script"));
}

TEST_F(ImportWindow, PastedJsonOpensAsWeights)
{
    QGuiApplication::clipboard()->setText(QString::fromStdString(readText(importFixture("json-bertviz.json"))));
    press(Qt::Key_V, Qt::ControlModifier);
    accept(asked());
    EXPECT_EQ(weightsOf(document.scene(), 1), recorded::weights);
}

TEST_F(ImportWindow, WhatIsNotFiniteGetsNoColourOfTheScale)
{
    for (const int side : {2, 200}) // rectangles, then pooled pixels
        for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
            openWeights(Matrix(side, side, value));
            EXPECT_EQ(pixelsOf(darkest) + pixelsOf(brightest), 0) << side << " " << value;
        }
    openWeights({{1, 0}, {0, 1}});
    EXPECT_GT(std::min(pixelsOf(darkest), pixelsOf(brightest)), 100);
}

TEST_F(ImportWindow, OneBrightCellOfTheLargestMatrixShowsAndCanBeZoomedTo)
{
    Matrix weights(4096, 4096);
    weights(3001, 777) = 1;
    openWeights(weights);
    const int unzoomed = pixelsOf(brightest);
    EXPECT_GT(unzoomed, 0);
    auto& view = child<HeatmapView>("heatmap");
    const QPointF at = view.cells().cellRect(3001, 777).center();
    for (int notch = 0; notch < 14; ++notch) {
        QWheelEvent wheel(at, at, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &wheel);
    }
    EXPECT_TRUE(view.part().contains(777, 3001));
    EXPECT_GT(pixelsOf(brightest), 20 * unzoomed);
    const QRect before = view.part();
    const QPoint middle = view.cells().cells.center();
    drag("heatmap", middle, middle + QPoint(view.cells().cells.width() / 2, 0));
    EXPECT_NEAR(view.part().left(), before.left() - before.width() / 2.0, 1);
}

TEST_F(ImportWindow, ATooltipShowsALabelAsText)
{
    openWeights(Matrix(60, 60, 0.25), Labels(60, "<b>&"));
    auto& view = child<HeatmapView>("heatmap");
    QHelpEvent help(QEvent::ToolTip, view.cells().cells.center(), {});
    QCoreApplication::sendEvent(&view, &help);
    EXPECT_THAT(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().toStdString(),
                HasSubstr("<b>& → <b>&: 0.2500"));
}

TEST(UsersText, NeverTurnsASentenceRound)
{
    EXPECT_FALSE(displayText("“قطة” looks most at “cat”.").isRightToLeft());
    EXPECT_TRUE(displayText("قطة").isRightToLeft());
    EXPECT_EQ(displayText("a “שלום” 0.5"),
              "a “שלום" + QString(QChar(0x200E)) + "” 0.5"); // or the number would jump into the quotes
    EXPECT_EQ(displayText("a" + QString(QChar(0x202E)).toStdString() + "b"), "a b"); // the right-to-left override
}

} // namespace
} // namespace attnlab::test
