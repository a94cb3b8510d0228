#include "ui/export/render.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/files/replace_file.h"
#include "core/formats/trace_output.h"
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

void checkFigures(const Moment& moment, const std::string& view)
{
    if (!moment.hasSteps())
        refuse("there is nothing to export: {}",
               moment.problem ? moment.problem->message.toStdString() : moment.trace->notice);
    const std::vector<const FigureKind*> kinds = figuresOfView(view);
    if (std::ranges::none_of(kinds, [&](const FigureKind* kind) { return kind->applies(moment); }))
        refuse("there is no {} view of this scene{}", view,
               view == "beam"      ? ", whose beam is not above 1"
               : view == "compare" ? " until it is compared with something"
               : moment.hasSite()  ? " at this step"
                                   : ", whose model has no attention");
}

QByteArray renderSvg(const Frame& frame, const ExportOptions& options, const QSize& size)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(size);
    generator.setViewBox(QRect({}, size));
    generator.setTitle("Attention figure");
    generator.setDescription("Made with Attention Lab");
    QPainter painter(&generator);
    paintFrame(painter, frame, options, size);
    painter.end();
    // Arial and Helvetica have the same widths as the bundled font.
    buffer.buffer().replace("font-family=\"Liberation Sans\"",
                            "font-family=\"Liberation Sans, Arial, Helvetica, sans-serif\"");
    carryInSvg(buffer.buffer(), options.carried);
    return buffer.data();
}

QByteArray renderNumbers(const Moment& moment, FileFormat format)
{
    if (!moment.hasSite())
        refuse("a model without attention has no weights to export");
    const auto write = format == FileFormat::Csv ? siteCsv : siteNpy;
    return QByteArray::fromStdString(write(moment.site(), moment.view.scores, moment.progress()));
}

} // namespace

FileFormat formatOf(const QString& path)
{
    const std::string suffix = QFileInfo(path).suffix().toStdString();
    return static_cast<FileFormat>(
        within(path.toStdString(), [&] { return choiceIndex("file type", suffix, formatNames); }));
}

QSize suggestedSize(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    const Preset& preset = presets()[options.preset];
    QSize design = designSize(frame, options);
    if (preset.size.height() == 0 && options.view == "steps")
        design.setHeight(design.width() * 9 / 10); // a column's larger type needs more lines
    const QSize size = !preset.size.isValid() ? 2 * design
                       : preset.size.height() == 0
                           ? QSize(preset.size.width(), preset.size.width() * design.height() / design.width())
                           : preset.size;
    if (format == FileFormat::Gif)
        return size * std::min(1.0, 1.0 * widestGif / size.width());
    return format == FileFormat::Pdf ? size * preset.pointsPerPixel : size;
}

QSize checkedSize(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    if (!frame.slide) // a lesson's page shows its own problem
        checkFigures(*frame.moment, options.view);
    const QSize size = options.size.isValid() ? options.size : suggestedSize(frame, options, format);
    if (size.isEmpty() || std::max(size.width(), size.height()) > limits::pixelsPerSide)
        refuse("the size is {} × {}, but each side must be from 1 to the limit of {} pixels", size.width(),
               size.height(), limits::pixelsPerSide);
    return size;
}

QImage renderImage(const Frame& frame, const ExportOptions& options, const QSize& within)
{
    const QSize size = checkedSize(frame, options, FileFormat::Png);
    const QSize pixels = within.isValid() ? size.scaled(within, Qt::KeepAspectRatio).expandedTo({1, 1}) : size;
    QImage image(pixels, options.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    if (image.isNull())
        refuse("there is not enough memory for {} × {} pixels", size.width(), size.height());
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

QByteArray renderFile(const Frame& frame, const ExportOptions& options, FileFormat format)
{
    const QSize size = checkedSize(frame, options, format);
    if (format == FileFormat::Svg)
        return renderSvg(frame, options, size);
    if (format == FileFormat::Pdf)
        return renderPdf(size, options.heatmap.title, 1,
                         [&](QPainter& painter, int) { paintFrame(painter, frame, options, size); })
            .finish();
    if (format >= FileFormat::Csv)
        return renderNumbers(*frame.moment, format);
    QImage image = renderImage(frame, options);
    carryInPng(image, options.carried);
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        refuse("the picture could not be encoded as PNG");
    return buffer.data();
}

void exportFile(const Frame& frame, const ExportOptions& options, const QString& path)
{
    const FileFormat format = formatOf(path);
    replaceFile(path.toStdU16String(),
                within(path.toStdString(), [&] { return renderFile(frame, options, format).toStdString(); }));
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
