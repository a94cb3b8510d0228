#include "ui/export/frame.h"

#include "core/base/limits.h"
#include "ui/figures/canvas/picture.h"
#include "ui/figures/moment/figures.h"

#include <QPaintEngine>
#include <QPainter>

namespace attnlab {
namespace {

constexpr double exportEm = 20;
constexpr QSizeF leastSlide(960, 720);

bool isSlide(const Frame& frame, const ExportOptions& options)
{
    return frame.slide || !options.view.isSingle();
}

} // namespace

const std::vector<Preset>& presets()
{
    // A column is 3.3 inches at 300 pixels to the inch, with type of at least 6 points.
    static const std::vector<Preset> all{{"none", phrase("the figure’s own")},
                                         {"16:9", phrase("16:9 slide"), {1920, 1080}, 27, 0.5},
                                         {"4:3", phrase("4:3 slide"), {1600, 1200}, 30, 0.45},
                                         {"column", phrase("paper column"), {1000, 0}, 25, 0.24},
                                         {"greyscale", phrase("greyscale print"), {}, 0, 1, true}};
    return all;
}

MomentPtr exportedMoment(const Frame& frame, const ExportOptions& options)
{
    Viewpoint view = frame.moment->view;
    view.exported = true;
    view.heatmap = options.heatmap;
    view.heatmap.tile = frame.tile;
    if (isSlide(frame, options))
        view.heatmap.title.clear();
    else
        view.heatmap.em = exportEm;
    if (exportStyle(options).theme == Theme::Grey)
        view.colours = ColourMap::Grey;
    return seenFrom(*frame.moment, view);
}

DrawingStyle exportStyle(const ExportOptions& options, double floor)
{
    DrawingStyle style(presets()[options.preset].grey ? Theme::Grey : options.theme, floor);
    style.exported = true;
    return style;
}

QSize designSize(const Frame& frame, const ExportOptions& options)
{
    return isSlide(frame, options) ? slideDesign : mainFigure(options.view).size(*exportedMoment(frame, options));
}

std::deque<Mark> visibleMarks(Picture picture)
{
    std::erase_if(picture.marks, [](const Mark& mark) { return mark.passing; });
    for (Mark& mark : picture.marks)
        std::tie(mark.key, mark.target, mark.entry, mark.value) = std::tuple("", Target(), std::nullopt, std::nullopt);
    return std::move(picture.marks);
}

QSizeF slideArea(const QSize& size)
{
    return QSizeF(size) / std::min(size.width() / leastSlide.width(), size.height() / leastSlide.height());
}

Picture slidePicture(const Slide& slide, const SlideLayout& layout, const Moment& moment,
                     const ExperimentResult* result)
{
    Picture picture = slideFrame(slide, layout);
    if (result != nullptr) {
        picture.place(experimentFigure(layout.style, *result, layout.scene.size()), layout.scene.topLeft(), "result/");
        return picture;
    }
    for (const SlideLayout::Part& part : layout.parts)
        picture.place(partFigure(*part.kind)(layout.style, moment, part.rect.size()), part.rect.topLeft(),
                      part.kind->name() + "/");
    if (!layout.arithmetic.isEmpty())
        picture.place(arithmeticFigure(layout.style, moment, layout.arithmetic.size()), layout.arithmetic.topLeft(),
                      "line/");
    return picture;
}

FramePicture framePicture(const Frame& frame, const ExportOptions& options, const QSize& size, double zoom,
                          bool vectors)
{
    const Preset& preset = presets()[options.preset];
    const auto fit = [&](const QSizeF& room) {
        return std::min(size.width() / room.width(), size.height() / room.height());
    };
    const bool slide = isSlide(frame, options);
    const FigureKind& kind = mainFigure(options.view);
    const double natural = fit(slide ? leastSlide : designSize(frame, options));
    const double scale = slide ? natural : std::max(natural, std::min(kind.leastScale, fit({640, 480})));
    const QSizeF area = (QSizeF(size) / scale).boundedTo({limits::pixelsPerSide, limits::pixelsPerSide});
    DrawingStyle style =
        exportStyle(options, preset.floor > 0 ? std::ceil(preset.floor * area.width() / preset.size.width()) : 0);
    style.density = scale * zoom;
    style.vectors = vectors;
    if (preset.isColumn() && !slide)
        style.wordShare = 1;
    const auto draw = [&](const MomentPtr& shown) {
        const MomentPtr moment = exportedMoment({.moment = shown, .slide = frame.slide, .tile = frame.tile}, options);
        if (!slide)
            return kind.draw(style, *moment, area);
        Slide words = frame.slide.value_or(Slide{options.view, options.heatmap.title});
        if (!frame.slide)
            narrate(words, *moment);
        return slidePicture(words, {style, words, *moment, area.toSize()}, *moment, frame.result.get());
    };
    return {frame.earlier ? blend(draw(frame.earlier), draw(frame.moment), frame.fraction) : draw(frame.moment), area,
            scale};
}

void paintFrame(QPainter& painter, const Frame& frame, const ExportOptions& options, const QSize& size, double zoom)
{
    const FramePicture drawn =
        framePicture(frame, options, size, zoom, painter.paintEngine()->type() != QPaintEngine::Raster);
    painter.save();
    if (!options.transparent)
        painter.fillRect(QRectF({}, QSizeF(size) * zoom + QSizeF(1, 1)), drawn.picture.style.paper);
    painter.scale(drawn.scale * zoom, drawn.scale * zoom);
    paintPicture(painter, drawn.picture);
    painter.restore();
}

} // namespace attnlab
