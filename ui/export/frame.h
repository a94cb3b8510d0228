#pragma once

#include "ui/figures/slide.h"

class QPainter;

namespace attnlab {

/// A size and a least type size that suit where a figure is going.
struct Preset {
    std::string name;
    std::string title;
    QSize size;                ///< in pixels; a height of 0 follows the figure, and an invalid size is the figure's own
    int floor = 0;             ///< in those pixels
    double pointsPerPixel = 1; ///< for PDF
    bool grey = false;
};
/// The first changes nothing.
const std::vector<Preset>& presets();

struct ExportOptions {
    std::string view = "heatmap"; ///< names of figures, joined by "+"
    QSize size;                   ///< in pixels, or points for PDF; if invalid, the preset's
    HeatmapOptions heatmap;
    bool transparent = false;
    int preset = 0;
    Theme theme = Theme::Light;
    std::string carried; ///< a scene for a PNG or SVG file to carry, as carriedText() gives it
};

/// One picture of a file: a moment, or a fraction of the way from an earlier one.
struct Frame {
    MomentPtr moment;
    MomentPtr earlier;
    double fraction = 1;
    std::optional<Slide> slide; ///< of a lesson's page, in place of the options' view
    Experiment experiment = Experiment::None;
};

/// The size at which the figure looks as designed.
QSize designSize(const Frame& frame, const ExportOptions& options);

/// Paints a frame of `size` pixels, scaled by `zoom`.
void paintFrame(QPainter& painter, const Frame& frame, const ExportOptions& options, const QSize& size,
                double zoom = 1);

} // namespace attnlab
