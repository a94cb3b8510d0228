#pragma once

#include "ui/figures/heatmap.h"

#include <QImage>

namespace attnlab {

enum class FileFormat { Png, Svg, Pdf, Csv, Npy };
/// The suffixes, in the order of FileFormat.
const std::vector<std::string>& formatNames();
/// Refuses a suffix that is no format.
FileFormat formatOf(const QString& path);

struct ExportOptions {
    std::string view = "heatmap";
    QSize size; ///< in pixels, or points for PDF; if invalid, one that suits the figure
    HeatmapOptions heatmap;
    bool transparent = false;
};

/// The size that suits the figure, at twice the screen's density.
QSize suggestedSize(const MomentPtr& moment, const ExportOptions& options);

/// With `within`, the same picture scaled to fit that size.
QImage renderImage(const MomentPtr& moment, const ExportOptions& options, const QSize& within = {});
QByteArray renderFile(const MomentPtr& moment, const ExportOptions& options, FileFormat format);

/// The suffix picks the format. Throws Error, leaving any old file whole.
void exportFile(const MomentPtr& moment, const ExportOptions& options, const QString& path);
/// As an image and as SVG.
void copyFigure(const MomentPtr& moment, const ExportOptions& options);

} // namespace attnlab
