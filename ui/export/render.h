#pragma once

#include "core/scene/scene_model.h"
#include "ui/export/frame.h"

#include <QImage>

// One figure as the bytes of a file.

namespace attnlab {

/// Those from Csv on hold numbers rather than a picture.
enum class FileFormat { Png, Svg, Pdf, Gif, Csv, Npy };
/// The suffixes, in the order of FileFormat.
inline const std::vector<std::string> formatNames{"png", "svg", "pdf", "gif", "csv", "npy"};
/// Refuses a suffix that is no format.
FileFormat formatOf(const QString& path);

/// The preset's size, or else the one that suits the figure, at twice the screen's density.
QSize suggestedSize(const Frame& frame, const ExportOptions& options, FileFormat format = FileFormat::Png);
/// The size that the file gets. Refuses one past the limit, and a figure that the moment lacks.
QSize checkedSize(const Frame& frame, const ExportOptions& options, FileFormat format);

/// With `within`, the same picture scaled to fit that size.
QImage renderImage(const Frame& frame, const ExportOptions& options, const QSize& within = {});
/// Any format but GIF.
QByteArray renderFile(const Frame& frame, const ExportOptions& options, FileFormat format);
using PaintPage = std::function<void(QPainter&, int page)>;
/// A PDF of `pages` pages of `size` points.
Work<QByteArray> renderPdf(QSize size, QString title, int pages, PaintPage paint);

/// The suffix picks the format. Throws Error, leaving any old file whole.
void exportFile(const Frame& frame, const ExportOptions& options, const QString& path);
/// As an image and as SVG.
void copyFigure(const Frame& frame, const ExportOptions& options);

struct WorksheetRequest {
    std::optional<Scene> scene; ///< without one, the numbers are seeded small integers
    std::string score = "dot";  ///< for those
    int step = 0;               ///< as the user counts it; by default the first with scores
    std::vector<std::string> blanks;
    int variants = 1; ///< above 1, a scene's tables are redrawn too
    std::uint64_t seed = 1;
};

/// A PDF of all the exercises, followed by all the answer keys.
Work<QByteArray> renderWorksheets(WorksheetRequest request, Environment environment);

} // namespace attnlab
