#include "ui/export/render.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/formats/trace_output.h"
#include "ui/export/write_file.h"
#include "ui/figures/figure_kinds.h"
#include "ui/figures/heatmap_plot.h"
#include "ui/figures/paint.h"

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

constexpr double exportEm = 20;

Heatmap exportedHeatmap(const MomentPtr& moment, const ExportOptions& options)
{
    HeatmapOptions chosen = options.heatmap;
    chosen.em = exportEm;
    return {moment, chosen};
}

QSize designSize(const MomentPtr& moment, const ExportOptions& options)
{
    const FigureKind& kind = figureKind(options.view);
    if (kind.draw != nullptr)
        return kind.size;
    const Heatmap heatmap = exportedHeatmap(moment, options);
    if (heatmap.rows == 0)
        return {480, 160};
    const QSize cell = heatmap.cols > 8 ? QSize(48, 38) : QSize(76, 52);
    const QSizeF room(std::min(heatmap.cols * cell.width() + 280, 1800),
                      std::min(heatmap.rows * cell.height() + 200, 1600));
    const QSizeF used = HeatmapLayout(heatmap, room).used.size() + QSizeF(exportEm, exportEm) / 2;
    const double title = std::min(textWidth(options.heatmap.title, exportEm, Face::Bold) + 2 * exportEm, 1000.0);
    return used.expandedTo({std::max(title, 17 * exportEm), 11.5 * exportEm}).toSize();
}

QSize checkedSize(const MomentPtr& moment, const ExportOptions& options)
{
    if (!moment->hasSteps())
        refuse("there is nothing to export: {}",
               moment->problem ? moment->problem->message.toStdString() : moment->trace->notice);
    if (!figureKind(options.view).applies(*moment))
        refuse("there is no {} view of this scene{}", options.view,
               options.view == "beam" ? ", whose beam is not above 1"
               : moment->hasSite()    ? " at this step"
                                      : ", whose model has no attention");
    const QSize size = options.size.isValid() ? options.size : suggestedSize(moment, options);
    if (size.isEmpty() || std::max(size.width(), size.height()) > limits::pixelsPerSide)
        refuse("the size is {} × {}, but each side must be from 1 to the limit of {} pixels", size.width(),
               size.height(), limits::pixelsPerSide);
    return size;
}

/// A figure is laid out near its design size and then scaled, so that it looks the same at every resolution.
/// Only a large heatmap is laid out smaller, with fewer labels, rather than shrunk until it cannot be read.
void paintExport(QPaintDevice& device, const MomentPtr& moment, const ExportOptions& options, const QSize& size,
                 double zoom = 1)
{
    const QSizeF design = designSize(moment, options);
    const auto fit = [&](const QSizeF& room) {
        return std::min(size.width() / room.width(), size.height() / room.height());
    };
    const FigureKind& kind = figureKind(options.view);
    const double scale = kind.draw != nullptr ? fit(design) : std::max(fit(design), std::min(0.8, fit({640, 480})));
    const QSizeF logical = (QSizeF(size) / scale).boundedTo({limits::pixelsPerSide, limits::pixelsPerSide});

    const QColor background = options.transparent ? colour::none : colour::paper;
    const Heatmap heatmap = kind.draw == nullptr ? exportedHeatmap(moment, options) : Heatmap();
    if (heatmap.rows > 0) {
        HeatmapPlot plot;
        plot.setHeatmaps(heatmap, heatmap, logical.toSize());
        plot.paint(device, scale * zoom, background);
        return;
    }
    QPainter painter(&device);
    if (!options.transparent)
        painter.fillRect(QRectF(0, 0, device.width(), device.height()), background);
    painter.scale(scale * zoom, scale * zoom);
    Viewpoint view = moment->view;
    view.exported = true;
    if (kind.draw != nullptr)
        paintPicture(painter, kind.draw(Moment(moment->trace, view), logical));
    else
        paintText(painter, QRectF({}, logical), "no words, so no weights", static_cast<int>(exportEm), colour::muted);
}

QByteArray renderSvg(const MomentPtr& moment, const ExportOptions& options, const QSize& size)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(size);
    generator.setViewBox(QRect({}, size));
    generator.setTitle("Attention figure");
    generator.setDescription("Made with Attention Lab");
    paintExport(generator, moment, options, size);
    // Arial and Helvetica have the same widths as the bundled font.
    return buffer.buffer().replace("font-family=\"Liberation Sans\"",
                                   "font-family=\"Liberation Sans, Arial, Helvetica, sans-serif\"");
}

QByteArray renderPdf(const MomentPtr& moment, const ExportOptions& options, const QSize& size)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(72);
    writer.setPageSize(QPageSize(QSizeF(size), QPageSize::Point, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    writer.setCreator("Attention Lab");
    writer.setTitle(options.heatmap.title);
    paintExport(writer, moment, options, size);
    return buffer.data();
}

} // namespace

const std::vector<std::string>& formatNames()
{
    static const std::vector<std::string> names{"png", "svg", "pdf", "csv", "npy"};
    return names;
}

FileFormat formatOf(const QString& path)
{
    const std::string suffix = QFileInfo(path).suffix().toStdString();
    return static_cast<FileFormat>(
        within(path.toStdString(), [&] { return choiceIndex("file type", suffix, formatNames()); }));
}

QSize suggestedSize(const MomentPtr& moment, const ExportOptions& options)
{
    return 2 * designSize(moment, options);
}

QImage renderImage(const MomentPtr& moment, const ExportOptions& options, const QSize& within)
{
    const QSize size = checkedSize(moment, options);
    const QSize pixels = within.isValid() ? size.scaled(within, Qt::KeepAspectRatio).expandedTo({1, 1}) : size;
    QImage image(pixels, options.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    if (image.isNull())
        refuse("there is not enough memory for {} × {} pixels", size.width(), size.height());
    image.fill(Qt::transparent);
    paintExport(image, moment, options, size, 1.0 * pixels.width() / size.width());
    return image;
}

QByteArray renderFile(const MomentPtr& moment, const ExportOptions& options, FileFormat format)
{
    const QSize size = checkedSize(moment, options);
    if (format == FileFormat::Svg)
        return renderSvg(moment, options, size);
    if (format == FileFormat::Pdf)
        return renderPdf(moment, options, size);
    if (format >= FileFormat::Csv && !moment->hasSite())
        refuse("a model without attention has no weights to export");
    if (format >= FileFormat::Csv)
        return QByteArray::fromStdString(
            (format == FileFormat::Csv ? siteCsv : siteNpy)(moment->site(), moment->view.scores, moment->progress()));
    QBuffer buffer;
    if (!renderImage(moment, options).save(&buffer, "PNG"))
        refuse("the picture could not be encoded as PNG");
    return buffer.data();
}

void exportFile(const MomentPtr& moment, const ExportOptions& options, const QString& path)
{
    const FileFormat format = formatOf(path);
    writeFile(path, within(path.toStdString(), [&] { return renderFile(moment, options, format); }));
}

void copyFigure(const MomentPtr& moment, const ExportOptions& options)
{
    auto data = std::make_unique<QMimeData>();
    data->setImageData(renderImage(moment, options));
    data->setData("image/svg+xml", renderFile(moment, options, FileFormat::Svg));
    QGuiApplication::clipboard()->setMimeData(data.release());
}

} // namespace attnlab
