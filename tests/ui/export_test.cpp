#include "core/files/csv.h"
#include "core/files/replace_file.h"
#include "tests/support/scenes.h"
#include "tests/ui/programs.h"
#include "ui/export/render.h"
#include "ui/figures/heatmap/heatmap_layout.h"

#include <QSvgRenderer>
#include <QtWidgets>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

MomentPtr finishedMoment(const Scene& scene, Viewpoint view = {})
{
    view.finished = true;
    return std::make_shared<const Moment>(std::make_shared<const Trace>(evaluate(scene)), view);
}

QImage readBack(const QByteArray& bytes, FileFormat format, const QSize& size)
{
    if (format != FileFormat::Svg)
        return QImage::fromData(format == FileFormat::Png ? bytes
                                                          : runPoppler("pdftoppm", {"-r", "72", "-png"}, bytes));
    QImage image(size, QImage::Format_RGB32);
    QPainter painter(&image);
    QSvgRenderer(bytes).render(&painter);
    return image;
}

/// CIE L*, from which the grey map's weight follows: 98 at 0, down to 10 at 1.
double weightOfGrey(const QColor& colour)
{
    return (98 - (116 * std::cbrt(std::pow((colour.greenF() + 0.055) / 1.055, 2.4)) - 16)) / 88;
}

TEST(Export, EveryPictureFormatHoldsThePublishedWeightsCellByCell)
{
    // The Keras figures for this example; blocked cells are hatched.
    const Matrix published{{1, 0, 0}, {0.4403, 0.5597, 0}, {0.3140, 0.2869, 0.3991}};
    const MomentPtr moment =
        finishedMoment(example("keras-causal"), {.colours = ColourMap::Grey, .heatmap = {.numbers = false, .em = 20}});
    ExportOptions options{.heatmap = {.numbers = false}};
    options.size = suggestedSize({moment}, options);
    const HeatmapLayout layout({}, Heatmap(*moment), options.size / 2);
    for (const FileFormat format : {FileFormat::Png, FileFormat::Svg, FileFormat::Pdf}) {
        SCOPED_TRACE(formatNames[static_cast<int>(format)]);
        const QImage image = readBack(renderFile({moment}, options, format), format, options.size);
        ASSERT_EQ(image.size(), options.size);
        for (int r = 0; r < 3; ++r)
            for (int c = 0; c < 3; ++c) {
                std::set<QRgb> colours;
                const QPoint centre = (layout.cellRect(r, c).center() * 2).toPoint();
                for (int dx = -20; dx <= 20; ++dx)
                    colours.insert(image.pixel(centre + QPoint(dx, 0)));
                EXPECT_EQ(colours.size() > 1, c > r);
                if (c <= r) {
                    EXPECT_NEAR(weightOfGrey(image.pixelColor(centre)), published(r, c), 0.01);
                }
            }
        EXPECT_NEAR(weightOfGrey(image.pixelColor(layout.legend.center() * 2)), 0.5, 0.02);
    }
}

TEST(Export, VectorFilesHaveNoBitmapAndKeepUsersTextAsText)
{
    Scene scene = example("black-cat");
    setLabel(scene, "keys", 1, "<b>&\x01");
    for (const char* view : {"heatmap", "steps"}) {
        const MomentPtr moment = finishedMoment(scene, {.playhead = {1, 3}});
        const QByteArray svg = renderFile({moment}, {View::parse(view)}, FileFormat::Svg);
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                texts << reader.readElementText().trimmed();
        EXPECT_FALSE(reader.hasError());
        EXPECT_TRUE(texts.contains("<b>&") && texts.contains("0.69")) << view;
        EXPECT_FALSE(svg.contains("<image"));

        const QByteArray pdf = renderFile({moment}, {View::parse(view)}, FileFormat::Pdf);
        EXPECT_FALSE(pdf.contains("/Subtype /Image"));
        EXPECT_THAT(runPoppler("pdftotext", {"-", "-"}, pdf).toStdString(),
                    testing::AllOf(HasSubstr("<b>&"), HasSubstr("0.69")));
    }
}

TEST(Export, CsvHasFullPrecisionEmptyBlockedScoresAndNoFormula)
{
    Scene scene = example("keras-causal");
    setLabel(scene, "keys", 0, "=1+1");
    const auto rows =
        parseCsv(renderFile({finishedMoment(scene, {.scores = true})}, {}, FileFormat::Csv).toStdString(), {','});
    ASSERT_EQ(rows.size(), 4U);
    EXPECT_EQ(rows[0].fields.at(1), "'=1+1");
    const std::vector<double> numbers{0.5, 0.8, -0.3};
    for (int r = 0; r < 3; ++r)
        for (int c = 0; c < 3; ++c)
            EXPECT_EQ(rows[r + 1].fields.at(c + 1), c > r ? "" : fmt::format("{}", numbers[r] * numbers[c]));
}

TEST(Export, ShowsTheSelectionAndCanBeTransparent)
{
    const Scene scene = example("black-cat");
    const ExportOptions options{.size = {801, 603}, .transparent = true};
    const QImage plain = renderImage({finishedMoment(scene, {.playhead = {0, 1}})}, options);
    EXPECT_EQ(plain.size(), options.size);
    EXPECT_EQ(plain.pixelColor(0, 0).alpha(), 0);
    EXPECT_TRUE(plain !=
                renderImage({finishedMoment(scene, {.playhead = {0, 1}, .selection = Cell{"weights", 2}})}, options));
}

TEST(Export, ASingleBrightCellSurvivesInAHugeHeatmap)
{
    Scene scene{.inputs = {{"queries", {{}, Matrix(1500, 1)}}, {"keys", {{}, Matrix(1500, 1)}}}};
    scene.inputs["queries"].numbers(701, 0) = scene.inputs["keys"].numbers(333, 0) = 9;
    const QImage image = renderImage({finishedMoment(scene)}, {.size = {500, 500}, .heatmap = {.legend = false}});
    const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
    EXPECT_GT(std::count(pixels, pixels + 500 * 500, qRgb(0xfe, 0xe8, 0x38)), 0);
}

TEST(Export, ThreadsDrawInDifferentThemesAtOnce)
{
    const MomentPtr moment = finishedMoment(example("black-cat"), {.playhead = {1, 3}});
    const auto draw = [&](Theme theme) {
        return renderImage({moment},
                           {.view = {FigureId::Steps, FigureId::Heatmap}, .size = {480, 270}, .theme = theme});
    };
    const QImage light = draw(Theme::Light);
    const QImage dark = draw(Theme::Dark);
    EXPECT_EQ(dark.pixel(0, 0), qRgb(0x14, 0x18, 0x22));
    const std::unique_ptr<QThread> other(QThread::create([&] {
        for (int i = 0; i < 8; ++i)
            EXPECT_TRUE(draw(Theme::Dark) == dark);
    }));
    other->start();
    for (int i = 0; i < 8; ++i)
        EXPECT_TRUE(draw(Theme::Light) == light);
    other->wait();
}

TEST(Export, AFailureLeavesTheOldFileWhole)
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("old.png");
    replaceFile(path.toStdU16String(), "old");
    EXPECT_THAT(runAttnlab({"export", "--example", "black-cat", "--size", "16385x10", "-o", path}).err,
                HasSubstr("limit of 16384"));
    EXPECT_EQ(QFileInfo(path).size(), 3);
}

} // namespace
} // namespace attnlab::test
