#include "ui/export/frame.h"

#include "core/base/limits.h"
#include "ui/figures/figures.h"
#include "ui/figures/picture.h"

#include <QPaintEngine>
#include <QPainter>

namespace attnlab {
namespace {

constexpr double exportEm = 20;
constexpr QSize slideDesign(1280, 720);

bool isSlide(const Frame& frame, const ExportOptions& options)
{
    return frame.slide || figuresOfView(options.view).size() > 1;
}

MomentPtr forExport(const MomentPtr& moment, const ExportOptions& options, bool slide)
{
    if (!moment || !moment->trace)
        return moment;
    Viewpoint view = moment->view;
    view.exported = true;
    if (!slide) {
        view.heatmap = options.heatmap;
        view.heatmap.em = exportEm;
    }
    if (presets()[options.preset].grey || options.theme == Theme::Grey)
        view.colours = ColourMap::Grey;
    return std::make_shared<const Moment>(moment->trace, view);
}

struct FramePainter {
    QPainter& painter;
    DrawingStyle style;
    MomentPtr earlier; ///< null at rest
    MomentPtr later;
    double fraction = 1;

    void figure(Figure draw, const QRectF& area) const
    {
        painter.save();
        painter.translate(area.topLeft());
        const Picture picture = draw(style, *later, area.size());
        paintPicture(painter, earlier ? blend(draw(style, *earlier, area.size()), picture, fraction) : picture);
        painter.restore();
    }

    void slide(const Slide& slide, Experiment experiment, const QSize& size)
    {
        const SlideLayout layout(style.theme, slide, *later, size);
        style.floor = layout.style.floor;
        paintPicture(painter, slideFrame(slide, layout));
        if (experiment == Experiment::Scaling) {
            paintPicture(painter, scalingFigure(style, scalingExperiment(1).back(), layout.body));
            return;
        }
        for (const SlideLayout::Part& part : layout.parts)
            figure(partFigure(*part.kind), part.rect);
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

QSize designSize(const Frame& frame, const ExportOptions& options)
{
    return isSlide(frame, options) ? slideDesign
                                   : figuresOfView(options.view)[0]->size(*forExport(frame.moment, options, false));
}

/// A figure is laid out near its design size and then scaled, so that it looks the same at every resolution.
void paintFrame(QPainter& painter, const Frame& frame, const ExportOptions& options, const QSize& size, double zoom)
{
    const Preset& preset = presets()[options.preset];
    const auto fit = [&](const QSizeF& room) {
        return std::min(size.width() / room.width(), size.height() / room.height());
    };
    const bool slide = isSlide(frame, options);
    const FigureKind& kind = *figuresOfView(options.view)[0];
    const double natural = fit(slide ? QSize(960, 720) : designSize(frame, options));
    const double scale = slide ? natural : std::max(natural, std::min(kind.leastScale, fit({640, 480})));
    const QRectF area({}, (QSizeF(size) / scale).boundedTo({limits::pixelsPerSide, limits::pixelsPerSide}));
    DrawingStyle style(preset.grey ? Theme::Grey : options.theme,
                       preset.floor > 0 ? std::ceil(preset.floor * area.width() / preset.size.width()) : 0);
    style.density = scale * zoom;
    style.vectors = painter.paintEngine()->type() != QPaintEngine::Raster;

    painter.save();
    if (!options.transparent)
        painter.fillRect(QRectF({}, QSizeF(size) * zoom + QSizeF(1, 1)), style.paper);
    painter.scale(style.density, style.density);
    FramePainter page{painter, style, forExport(frame.earlier, options, slide), forExport(frame.moment, options, slide),
                      frame.fraction};
    if (slide)
        page.slide(frame.slide.value_or(Slide{options.view, options.heatmap.title}), frame.experiment,
                   area.size().toSize());
    else
        page.figure(kind.draw, area);
    painter.restore();
}

} // namespace attnlab
