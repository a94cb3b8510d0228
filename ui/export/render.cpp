#include "ui/export/render.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/formats/import/weight_readers.h"
#include "ui/document/opened_file.h"
#include "ui/platform/places.h"

#include <QBuffer>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMimeData>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace attnlab {
namespace {

constexpr int widestGif = 1024;
constexpr int tallestColumn = 2700; ///< 9 inches

void checkFigures(const Moment& moment, const View& view)
{
    if (!moment.hasSteps())
        refuse("there is nothing to export: {problem}",
               moment.problem ? moment.problem->message.toStdString() : moment.trace->notice);
    const std::vector<const FigureKind*> kinds = figuresOfView(view);
    if (std::ranges::none_of(kinds, [&](const FigureKind* kind) { return kind->applies(moment); }))
        refuse("there is no {view} view of this scene: {cause}", view.text(),
               view == FigureId::Beam      ? say("its beam is not above 1")
               : view == FigureId::Compare ? say("it is not compared with anything")
               : view == FigureId::Likeliest
                   ? say("it has neither a mask to fill nor a picture to label; for the next token, see lens")
               : moment.hasSite() ? say("this step has nothing for it to show")
                                  : say("its model has no attention"));
}

void checkCrop(const Moment& moment, const QRect& crop)
{
    if (!moment.hasSite() || moment.site().numbers.empty())
        return;
    const SiteNumbers& numbers = moment.site().numbers;
    if (crop.top() >= numbers.rows())
        refuse("the crop starts at row {row}, but the heatmap has {size}", crop.top() + 1,
               counted(numbers.rows(), noun::row));
    if (crop.left() >= numbers.cols())
        refuse("the crop starts at column {column}, but the heatmap has {size}", crop.left() + 1,
               counted(numbers.cols(), noun::column));
}

int dotsPerInchOf(const ExportOptions& options)
{
    const Preset& preset = presets()[options.preset];
    return preset.isColumn() ? qRound(72 / preset.pointsPerPixel) : 96;
}

QByteArray renderNumbers(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    if (!hasNumbers(options.view)) {
        std::vector<FigureKind> kinds = figureKinds();
        std::erase_if(kinds, [](const FigureKind& kind) { return kind.numbers == nullptr; });
        refuse("the {view} view is no single table of numbers; these are: {list}", options.view.text(),
               listed(collect(kinds, &FigureKind::name)));
    }
    const LabelledMatrix table = mainFigure(options.view).numbers(*exportedMoment(frame, options));
    if (table.rows.empty())
        refuse("none of these rows is reached by this step");
    return QByteArray::fromStdString(format == FileFormat::Npy ? npyBytes(table.numbers)
                                                               : (options.forExcel ? "\uFEFF" : "") +
                                                                     matrixCsv(table, frame.moment->view.scores));
}

/// A column keeps the figure's shape, or grows up to a page's height if its rows then keep their words.
QSize columnSize(const Frame& frame, const ExportOptions& options, QSize design)
{
    const int width = presets()[options.preset].size.width();
    if (options.view.isSingle() && options.view.hasStage())
        design.setHeight(std::max(design.height(), design.width() * 9 / 10)); // a column's larger type needs more lines
    const QSize usual(width, std::min(width * design.height() / design.width(), tallestColumn));
    for (QSize size = usual; size.height() <= tallestColumn && !frame.slide; size.rheight() += 100)
        if (!framePicture(frame, options, size).picture.counted.testFlag(Qt::Vertical))
            return size;
    return usual;
}

} // namespace

FileFormat formatOf(const QString& path)
{
    const std::string suffix = QFileInfo(path).suffix().toStdString();
    return static_cast<FileFormat>(
        within(path.toStdString(), [&] { return choiceIndex(say("file type"), suffix, formatNames); }));
}

bool hasNumbers(const View& view)
{
    return view.isSingle() && mainFigure(view).numbers != nullptr;
}

QSize suggestedSize(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    const Preset& preset = presets()[options.preset];
    const QSize design = designSize(frame, options);
    const QSize size = !preset.size.isValid()
                           ? design * std::clamp(8192.0 / std::max(design.width(), design.height()), 1.0, 2.0)
                       : preset.isColumn() ? columnSize(frame, options, design)
                                           : preset.size;
    if (format == FileFormat::Gif)
        return size * std::min(1.0, 1.0 * widestGif / size.width());
    return format == FileFormat::Pdf ? size * preset.pointsPerPixel : size;
}

QSize checkedSize(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    if (!frame.slide) { // a lesson's page shows its own problem
        checkFigures(*frame.moment, options.view);
        checkCrop(*frame.moment, options.heatmap.crop);
    }
    const QSize size = options.size.isValid() ? options.size : suggestedSize(frame, options, format);
    if (size.isEmpty() || std::max(size.width(), size.height()) > limits::pixelsPerSide)
        refuse("the size is {width} × {height}, but each side must be from 1 to the limit of {pixels} pixels",
               size.width(), size.height(), limits::pixelsPerSide);
    const int height = slideDesign.height();
    if (format == FileFormat::Pptx) // from 4:3 to 2:1
        return {std::clamp(height * size.width() / size.height(), height * 4 / 3, 2 * height), height};
    return format == FileFormat::Html ? slideDesign : size;
}

Qt::Orientations countedAxes(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    return format >= FileFormat::Csv
               ? Qt::Orientations()
               : framePicture(frame, options, checkedSize(frame, options, format)).picture.counted;
}

QByteArray svgFile(const QSize& size, const std::function<void(QPainter&)>& paint, int dotsPerInch)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(dotsPerInch);
    generator.setSize(size);
    generator.setViewBox(QRect({}, size));
    generator.setTitle(qsay("Attention figure"));
    generator.setDescription(qsay("Made with Attention Lab"));
    QPainter painter(&generator);
    paint(painter);
    painter.end();
    // Arial and Helvetica have the same widths as the bundled font.
    return buffer.buffer()
        .replace(R"(font-family="Liberation Mono")", R"(font-family="Courier New, Liberation Mono, monospace")")
        .replace(R"(font-family="Liberation Sans")", R"(font-family="Liberation Sans, Arial, Helvetica, sans-serif")");
}

QByteArray pngFile(const QImage& image)
{
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        refuse("the picture could not be encoded as PNG");
    return buffer.data();
}

QImage renderImage(const Frame& frame, const ExportOptions& options, const QSize& within)
{
    const QSize size = checkedSize(frame, options, FileFormat::Png);
    const QSize pixels = within.isValid() ? size.scaled(within, Qt::KeepAspectRatio).expandedTo({1, 1}) : size;
    QImage image(pixels, options.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    if (image.isNull())
        refuse("there is not enough memory for {width} × {height} pixels", size.width(), size.height());
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paintFrame(painter, frame, options, size, 1.0 * pixels.width() / size.width());
    painter.end();
    return image;
}

Work<QByteArray> renderPdf(QSize size, QString title, int pages, PaintPage paint)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(72);
    writer.setPageSize(QPageSize(QSizeF(size), QPageSize::Point, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    writer.setCreator("Attention Lab");
    writer.setTitle(title);
    QPainter painter(&writer);
    for (int page = 0; page < pages; ++page) {
        co_yield Progress{page, pages};
        if (page > 0)
            writer.newPage();
        paint(painter, page);
    }
    painter.end();
    co_return buffer.data();
}

QByteArray renderFile(const Frame& frame, const ExportOptions& options, FileFormat format, const std::string& carried)
{
    const QSize size = checkedSize(frame, options, format);
    const auto paint = [&](QPainter& painter, int /*page*/ = 0) { paintFrame(painter, frame, options, size); };
    if (format == FileFormat::Svg) {
        QByteArray svg = svgFile(size, paint, dotsPerInchOf(options));
        carryInSvg(svg, carried);
        return svg;
    }
    if (format == FileFormat::Pdf)
        return renderPdf(size, options.heatmap.title, 1, paint).finish();
    if (format >= FileFormat::Csv)
        return renderNumbers(frame, options, format);
    QImage image = renderImage(frame, options);
    carryInPng(image, carried);
    image.setDotsPerMeterX(qRound(dotsPerInchOf(options) / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return pngFile(image);
}

void copyFigure(const Frame& frame, const ExportOptions& options)
{
    auto data = std::make_unique<QMimeData>();
    data->setImageData(renderImage(frame, options));
    if (!inBrowser()) // there Qt's clipboard takes one format
        data->setData("image/svg+xml", renderFile(frame, options, FileFormat::Svg));
    QGuiApplication::clipboard()->setMimeData(data.release());
}

} // namespace attnlab
