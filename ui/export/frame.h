#pragma once

#include "core/base/watched.h"
#include "ui/figures/diagrams/experiment_figure.h"
#include "ui/figures/slide/slide.h"

class QPainter;

namespace attnlab {

constexpr QSize slideDesign(1280, 720);

/// A size and a least type size that suit where a figure is going.
struct Preset {
    std::string name;
    Phrase title;
    QSize size;                ///< in pixels; a height of 0 follows the figure, and an invalid size is the figure's own
    int floor = 0;             ///< in those pixels
    double pointsPerPixel = 1; ///< for PDF
    bool grey = false;

    /// A column has its width on paper, in every format. Its height follows the figure.
    bool isColumn() const { return size.height() == 0; }
};
/// The first changes nothing.
const std::vector<Preset>& presets();

struct ExportOptions {
    View view = FigureId::Heatmap;
    QSize size; ///< in pixels, or points for PDF; if invalid, the preset's
    HeatmapOptions heatmap;
    Watched<bool> transparent;
    int preset = 0;
    Theme theme = Theme::Light;
    Watched<bool> forExcel;  ///< a CSV file starts with a byte-order mark, without which Excel garbles accents
    Watched<bool> withNotes; ///< a web page or a deck has the speaker's notes
};

/// One picture of a file: a moment, or a fraction of the way from an earlier one.
struct Frame {
    MomentPtr moment;
    MomentPtr earlier;
    double fraction = 1;
    std::optional<Slide> slide;                     ///< of a lesson's page, in place of the options' view
    std::shared_ptr<const ExperimentResult> result; ///< in place of that page's scene
    QRect tile;                                     ///< of a heatmap that takes several pages
};

/// The moment as a file shows it.
MomentPtr exportedMoment(const Frame& frame, const ExportOptions& options);
DrawingStyle exportStyle(const ExportOptions& options, double floor = 0);

/// A figure is laid out near its design size and then scaled, so that it looks the same at every resolution.
struct FramePicture {
    Picture picture;
    QSizeF area;
    double scale = 1;
};
/// For a file of `size` pixels, on a device with `zoom` pixels to each of them.
FramePicture framePicture(const Frame& frame, const ExportOptions& options, const QSize& size, double zoom = 1,
                          bool vectors = false);
/// What can be seen of a picture: its marks, without what they stand for.
std::deque<Mark> visibleMarks(Picture picture);
/// The layout's pixels for a slide of this size.
QSizeF slideArea(const QSize& size);
/// Everything on a slide, in the layout's pixels.
Picture slidePicture(const Slide& slide, const SlideLayout& layout, const Moment& moment,
                     const ExperimentResult* result);

/// The size at which the figure looks as designed.
QSize designSize(const Frame& frame, const ExportOptions& options);

/// Paints a frame of `size` pixels, scaled by `zoom`.
void paintFrame(QPainter& painter, const Frame& frame, const ExportOptions& options, const QSize& size,
                double zoom = 1);

} // namespace attnlab
