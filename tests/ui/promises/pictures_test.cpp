#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/document/examples.h"
#include "ui/figures/canvas/illustration.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab::test {
namespace {

class Previews : public LectureWindow {
protected:
    /// Of the open dialog's pixels, those that have the colour.
    static double shareOf(const QColor& colour)
    {
        QCoreApplication::processEvents();
        const QImage image = asked().grab().toImage().convertToFormat(QImage::Format_RGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
        const int count = image.width() * image.height();
        return static_cast<double>(std::count(pixels, pixels + count, colour.rgb())) / count;
    }

    void paste(const QString& text)
    {
        QGuiApplication::clipboard()->setText(text);
        press(Qt::Key_V, Qt::ControlModifier);
        if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
            menu->hide();
            menu->actions().back()->trigger(); // as attention weights
        }
    }

    const QColor brightest{0xfe, 0xe8, 0x38}; ///< the end of Matplotlib's cividis
    const Scene sure{.inputs = {{"queries", {{}, {{9, 0}, {0, 9}}}}, {"keys", {{}, {{9, 0}, {0, 9}}}}}};
};

TEST_F(Previews, AnImportShowsItsHeatmap)
{
    paste("1,0\n0,1\n");
    EXPECT_GT(shareOf(brightest), 0.02);
}

TEST_F(Previews, EachReadingOfAnImportShowsItsOwn)
{
    paste("1,0\n,\n0,1\n");
    ASSERT_NE(asked().findChild<QPushButton*>("reading 2"), nullptr);
    EXPECT_GT(shareOf(brightest), 0.005);
    asked().findChild<QPushButton*>("reading 1")->click();
    EXPECT_GT(shareOf(brightest), 0.02);
}

TEST_F(Previews, ExportsShowTheirFigure)
{
    window.lecture().open({"", {{.scene = sure, .from = {Bookmark::end}, .view = FigureId::Heatmap}}});
    press(Qt::Key_E, Qt::ControlModifier);
    EXPECT_GT(shareOf(brightest), 0.005);
    asked().reject();
    askForLessonExport(&window, window.lecture(), {});
    EXPECT_GT(shareOf(brightest), 0.005);
}

TEST_F(Previews, AWorksheetShowsItsFirstPage)
{
    askForWorksheet(&window, window.lecture(), {});
    EXPECT_GT(shareOf(DrawingStyle(Theme::Grey).panel), 0.002); // the cells of its given tables
    const QImage page = asked().findChild<QLabel*>("preview")->pixmap().toImage();
    EXPECT_NEAR(1.0 * page.height() / page.width(), std::sqrt(2), 0.01);
    EXPECT_GT(page.height(), asked().height() * 2 / 3);
}

TEST_F(Previews, PastedWeightsAreComparedWithThePin)
{
    press(Qt::Key_P);
    paste("1,0\n0,1\n");
    asked().accept();
    settle();
    ASSERT_NE(document.comparison(), nullptr);
    EXPECT_TRUE(*document.compareWith().pinned == example("black-cat"));
    EXPECT_EQ(weightsOf(document.scene()), (Matrix{{1, 0}, {0, 1}}));
}

QByteArray encoded(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format, 95);
    return buffer.data();
}

TEST(Photographs, AreTurnedUpright)
{
    const Pixels png = pixelsOf(QByteArray::fromStdString(readBytes(sourcePath("tests/fixtures/reported/turned.png"))));
    EXPECT_EQ(std::pair(png.width, png.height), std::pair(40, 60));

    QImage lying(60, 40, QImage::Format_RGB32);
    lying.fill(Qt::black);
    QPainter(&lying).fillRect(0, 0, 16, 16, Qt::white);
    const QByteArray xmp = QByteArray::fromHex("ffe1001f") + QByteArray("http://ns.adobe.com/xap/1.0/\0", 29);
    // Where the Exif standard puts the stored picture's top left corner, for the orientations 1 to 8.
    const std::array<QPoint, 8> corners{{{0, 0}, {59, 0}, {59, 39}, {0, 39}, {0, 0}, {39, 0}, {39, 59}, {0, 59}}};
    for (int i = 0; i < 8; ++i) {
        const QByteArray exif = QByteArray::fromHex("ffe10022 457869660000 4d4d002a00000008 0001 0112000300000001 000" +
                                                    QByteArray::number(i + 1) + "0000 00000000");
        const Pixels upright = pixelsOf(encoded(lying, "jpeg").insert(2, xmp + exif));
        EXPECT_EQ(upright.width, i < 4 ? 60 : 40);
        const int corner = 3 * (corners.at(i).y() * upright.width + corners.at(i).x());
        EXPECT_GT(upright.bytes.at(corner), 200) << i + 1;
    }
}

TEST(Photographs, OpenUpToTheLimit)
{
    QImage photo(8000, 6000, QImage::Format_RGB888);
    photo.fill(Qt::red);
    EXPECT_EQ(pixelsOf(encoded(photo, "jpeg")).width, 8000);
    QImage larger(8000, 8001, QImage::Format_Mono);
    larger.fill(0);
    EXPECT_THAT(refusal([&] { pixelsOf(encoded(larger, "png")); }), testing::HasSubstr("limit of 64 million"));
}

} // namespace
} // namespace attnlab::test
