#pragma once

#include "core/scene/scene_model.h"
#include "ui/export/frame.h"

#include <QImage>

// One figure as the bytes of a file.

namespace attnlab {

/// Those from Csv on hold numbers rather than a picture.
enum class FileFormat { Png, Svg, Pdf, Gif, Html, Pptx, Csv, Npy };
/// The suffixes, in the order of FileFormat.
inline const std::vector<std::string> formatNames{"png", "svg", "pdf", "gif", "html", "pptx", "csv", "npy"};
/// Refuses a suffix that is no format.
FileFormat formatOf(const QString& path);

/// Whether it always holds slides, as a lesson's pages are.
inline bool holdsSlides(FileFormat format)
{
    return format == FileFormat::Html || format == FileFormat::Pptx;
}

/// Whether a view can be exported as numbers.
bool hasNumbers(const View& view);

/// The preset's size, or else the one that suits the figure, at twice the screen's density.
QSize suggestedSize(const Frame& frame, const ExportOptions& options, FileFormat format = FileFormat::Png);
/// The size that the file gets. Refuses one past the limit, and a figure that the moment lacks.
QSize checkedSize(const Frame& frame, const ExportOptions& options, FileFormat format);

/// With `within`, the same picture scaled to fit that size.
QImage renderImage(const Frame& frame, const ExportOptions& options, const QSize& within = {});
/// The axes that count positions, because the file's size leaves no room for their words.
Qt::Orientations countedAxes(const Frame& frame, const ExportOptions& options, FileFormat format);
/// An SVG file of `size` pixels.
QByteArray svgFile(const QSize& size, const std::function<void(QPainter&)>& paint, int dotsPerInch = 96);
QByteArray pngFile(const QImage& image);
/// PNG, SVG, PDF or the figure's numbers. The first two can carry a scene, as carriedText() gives it.
QByteArray renderFile(const Frame& frame, const ExportOptions& options, FileFormat format,
                      const std::string& carried = {});
using PaintPage = std::function<void(QPainter&, int page)>;
/// A PDF of `pages` pages of `size` points.
Work<QByteArray> renderPdf(QSize size, QString title, int pages, PaintPage paint);

/// As an image and as SVG.
void copyFigure(const Frame& frame, const ExportOptions& options);

} // namespace attnlab
