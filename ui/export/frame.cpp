#include "ui/export/frame.h"

#include "core/base/limits.h"
#include "ui/figures/paint.h"
#include "ui/figures/scaling.h"

#include <QPainter>

namespace attnlab {
namespace {

constexpr double exportEm = 20;
constexpr QSize slideDesign(1280, 720);

bool isSlide(const Frame& frame, const ExportOptions& options)
{
    return frame.slide || figuresOfView(options.view).size() > 1;
}

MomentPtr forExport(const MomentPtr& moment, const ExportOptions& options)
{
    if (!moment->trace)
        return moment;
    Viewpoint view = moment->view;
    view.exported = true;
    if (presets()[options.preset].grey || options.theme == Theme::Grey)
        view.colours = ColourMap::Grey;
    return std::make_shared<const Moment>(moment->trace, view);
}

HeatmapOptions ownHeatmapOptions(const ExportOptions& options)
{
    HeatmapOptions chosen = options.heatmap;
    chosen.floor = legible();
    chosen.em = legible(exportEm);
    return chosen;
}

struct FramePainter {
    const Canvas& canvas;
    MomentPtr earlier; ///< null at rest
    MomentPtr later;
    double fraction = 1;

    void figure(Figure draw, const QRectF& area) const
    {
        canvas.painter.save();
        canvas.painter.translate(area.topLeft());
        const Picture picture = draw(*later, area.size());
        paintPicture(canvas.painter, earlier ? blend(draw(*earlier, area.size()), picture, fraction) : picture);
        canvas.painter.restore();
    }

    void heatmap(const HeatmapOptions& options, const QRectF& area) const
    {
        const Heatmap map(later, options);
        if (map.rows == 0) {
            paintText(canvas.painter, area, "no words, so no weights", qRound(legible(exportEm)), colour::muted);
            return;
        }
        HeatmapPlot plot;
        plot.setHeatmaps(earlier ? Heatmap(earlier, options) : map, map, area.size().toSize());
        canvas.painter.save();
        canvas.painter.translate(area.topLeft());
        plot.paint(canvas, fraction);
        canvas.painter.restore();
    }

    void slide(const Slide& slide, Experiment experiment, const QSize& size) const
    {
        const TextFloor floor(slideTextFloor(size));
        const SlideLayout layout(slide, *later, size, slideTextFloor(size));
        paintPicture(canvas.painter, slideFrame(slide, layout));
        if (experiment == Experiment::Scaling) {
            paintPicture(canvas.painter, scalingFigure(scalingExperiment(1).back(), layout.body));
            return;
        }
        for (const SlideLayout::Part& part : layout.parts)
            if (const Figure draw = partFigure(*part.kind))
                figure(draw, part.rect);
            else
                heatmap(heatmapOptionsFor(part.rect.size()), part.rect);
        if (!layout.arithmetic.isEmpty())
            figure(arithmeticFigure, layout.arithmetic);
    }
};

} // namespace

const std::vector<Preset>& presets()
{
    // A column is 3.3 inches at 300 pixels to the inch, with type of at least 6 points.
    static const std::vector<Preset> all{{"none", "the figure’s own"},
                                         {"16:9", "16:9 slide", {1920, 1080}, 27, 0.5},
                                         {"4:3", "4:3 slide", {1600, 1200}, 30, 0.45},
                                         {"column", "paper column", {1000, 0}, 25, 0.24},
                                         {"greyscale", "greyscale print", {}, 0, 1, true}};
    return all;
}

std::vector<std::string> presetNames()
{
    std::vector<std::string> names;
    for (const Preset& preset : presets())
        names.push_back(preset.name);
    return names;
}

QSize designSize(const Frame& frame, const ExportOptions& options)
{
    if (isSlide(frame, options))
        return slideDesign;
    const FigureKind& kind = *figuresOfView(options.view)[0];
    if (kind.draw != nullptr)
        return kind.size;
    const Heatmap heatmap(frame.moment, ownHeatmapOptions(options));
    if (heatmap.rows == 0)
        return {480, 160};
    const QSize cell = heatmap.cols > 8 ? QSize(48, 38) : QSize(76, 52);
    const QSizeF room(std::min(heatmap.cols * cell.width() + 280, 1800),
                      std::min(heatmap.rows * cell.height() + 200, 1600));
    const QSizeF used = HeatmapLayout(heatmap, room).used.size() + QSizeF(exportEm, exportEm) / 2;
    const double title = std::min(textWidth(options.heatmap.title, exportEm, Face::Bold) + 2 * exportEm, 1000.0);
    return used.expandedTo({std::max(title, 17 * exportEm), 11.5 * exportEm}).toSize();
}

/// A figure is laid out near its design size and then scaled, so that it looks the same at every resolution.
/// Only a large heatmap is laid out smaller, with fewer labels, rather than shrunk until it cannot be read.
void paintFrame(const Canvas& canvas, const Frame& frame, const ExportOptions& options, const QSize& size, double zoom)
{
    const Preset& preset = presets()[options.preset];
    const ThemeScope theme(preset.grey ? Theme::Grey : options.theme);
    const auto fit = [&](const QSizeF& room) {
        return std::min(size.width() / room.width(), size.height() / room.height());
    };
    const bool slide = isSlide(frame, options);
    const FigureKind& kind = *figuresOfView(options.view)[0];
    const double natural = fit(slide ? QSize(960, 720) : designSize(frame, options));
    const double scale = slide || kind.draw != nullptr ? natural : std::max(natural, std::min(0.8, fit({640, 480})));
    const QRectF area({}, (QSizeF(size) / scale).boundedTo({limits::pixelsPerSide, limits::pixelsPerSide}));
    const TextFloor floor(preset.floor > 0 ? std::ceil(preset.floor * area.width() / preset.size.width()) : 0);

    canvas.painter.save();
    if (!options.transparent)
        canvas.painter.fillRect(QRectF({}, QSizeF(size) * zoom + QSizeF(1, 1)), colour::paper);
    canvas.painter.scale(scale * zoom, scale * zoom);
    const FramePainter painter{canvas, frame.earlier ? forExport(frame.earlier, options) : nullptr,
                               forExport(frame.moment, options), frame.fraction};
    if (slide)
        painter.slide(frame.slide.value_or(Slide{options.view, options.heatmap.title}), frame.experiment,
                      area.size().toSize());
    else if (kind.draw == nullptr)
        painter.heatmap(ownHeatmapOptions(options), area);
    else
        painter.figure(kind.draw, area);
    canvas.painter.restore();
}

} // namespace attnlab
