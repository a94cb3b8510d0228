#include "ui/figures/slide/figure_kinds.h"

#include "ui/figures/heatmap/heatmap_layout.h"

namespace attnlab {
namespace {

/// The stage above its arithmetic line, as in the window.
Picture stepsFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    if (moment.view.overview)
        return stageFigure(style, moment, size);
    const double lineHeight = std::max(std::min(size.height() / 8, size.width() / 13), 4.1 * style.floor);
    const double top = size.height() - lineHeight;
    Picture picture = stageFigure(style, moment, {size.width(), top});
    picture.line("divider", {0.02 * size.width(), top}, {0.98 * size.width(), top}, style.rule, 1);
    picture.place(arithmeticFigure(style, moment, {size.width() * 0.99, lineHeight}), {0.005 * size.width(), top},
                  "line/");
    return picture;
}

template <int Width, int Height>
QSize fixedSize(const Moment& /*moment*/)
{
    return {Width, Height};
}

/// It grows with the keys, so that none is scrolled out of sight.
QSize stepsDesignSize(const Moment& moment)
{
    if (moment.fillsWindow())
        return {1440, 810};
    int keys = moment.hasSteps() ? sizeOf(moment.panel().keyLabels) : 0;
    if (moment.hasSite())
        keys = std::max(keys, moment.site().numbers.cols());
    return {1280, keys > 200 ? 900 : std::max(900, 520 + 29 * keys)};
}

bool hasArrows(const Moment& moment)
{
    return moment.sheet.find(moment.keysPanel().query) != nullptr &&
           moment.sheet.find(moment.keysPanel().weights) != nullptr && moment.trace->passage.empty() &&
           !moment.isOnMap();
}

} // namespace

const std::vector<FigureKind>& figureKinds()
{
    using Place = FigureKind::Place;
    static const std::vector<FigureKind> kinds{
        {FigureId::Compare, phrase("compare"), phrase("Heatmaps side by side on one colour scale"), Place::Upper,
         compareFigure, compareDesignSize, [](const Moment& m) { return m.view.comparison != nullptr; }},
        {FigureId::Text, phrase("text"), phrase("The text, shaded by weight"), Place::Upper, passageFigure,
         fixedSize<760, 420>, [](const Moment& m) { return !m.trace->passage.empty(); }},
        {FigureId::Picture, phrase("picture"), phrase("The patches of the picture, and where one of them looks"),
         Place::Upper, patchesFigure, fixedSize<680, 680>,
         [](const Moment& m) { return m.hasSite() && m.trace->picture && !m.view.overview; }, patchesNumbers},
        {FigureId::Rollout, phrase("rollout"),
         phrase("The weights of all layers multiplied together, over the picture"), Place::Upper, rolloutFigure,
         fixedSize<680, 680>, [](const Moment& m) { return m.isLayered() && m.trace->picture; }, rolloutNumbers},
        {FigureId::Heatmap, phrase("heatmap"), phrase("The weight that each query gives each key"), Place::Upper,
         heatmapFigure, heatmapDesignSize, &Moment::hasSite, heatmapNumbers, 0.8},
        {FigureId::Arcs, phrase("arcs"), phrase("Lines between words, as thick as their weights"), Place::Upper,
         arcsFigure, arcsDesignSize, &Moment::hasSite, arcsNumbers},
        {FigureId::Steps, phrase("steps"), phrase("One step, worked out from left to right"), Place::Stage, stepsFigure,
         stepsDesignSize, [](const Moment&) { return true; }},
        {FigureId::Loss, phrase("loss"), phrase("The loss at each step of descent"), Place::Lower, lossFigure,
         fixedSize<640, 400>,
         [](const Moment& m) { return m.trace->gradients && !m.trace->gradients->earlierLosses.empty(); }, lossNumbers},
        {FigureId::Memory, phrase("memory"), phrase("The scores that are in memory"), Place::Lower, memoryFigure,
         fixedSize<480, 560>, [](const Moment& m) { return m.hasSite() && m.sitePanel().tiling; }},
        {FigureId::Likeliest, phrase("answer"), phrase("The likeliest tokens for a mask, or labels for a picture"),
         Place::Lower, likeliestFigure, fixedSize<640, 320>, [](const Moment& m) { return !m.trace->filled.empty(); },
         likeliestNumbers},
        {FigureId::Beam, phrase("beam"), phrase("The candidates of the beam search"), Place::Lower, beamFigure,
         fixedSize<760, 400>, [](const Moment& m) { return !m.trace->beam.empty(); }},
        {FigureId::Sampling, phrase("sampling"), phrase("How the next token is sampled"), Place::Lower, samplingFigure,
         fixedSize<640, 480>, [](const Moment& m) { return m.step().stageIndex(StageKind::Draw) >= 0; }},
        {FigureId::Network, phrase("network"), phrase("The encoder and the decoder, unrolled in time"), Place::Lower,
         unrolledFigure, unrolledDesignSize, [](const Moment& m) { return m.sheet.diagram.has_value(); }},
        {FigureId::Block, phrase("block"), phrase("The sublayers, which add to the residual stream"), Place::Lower,
         spineFigure, fixedSize<620, 480>, [](const Moment& m) { return m.sheet.spine.has_value(); }},
        {FigureId::Cache, phrase("KV cache"), phrase("The keys and values that are kept"), Place::Lower, cacheFigure,
         fixedSize<680, 420>, [](const Moment& m) { return m.sheet.cache.has_value(); }},
        {FigureId::Lens, phrase("by layer"), phrase("The likeliest tokens, read off after each layer (the logit lens)"),
         Place::Lower, lensFigure, lensDesignSize, [](const Moment& m) { return m.sheet.lens.has_value(); },
         lensNumbers},
        {FigureId::Wiring, phrase("wiring"), phrase("Which state asks, and where the context goes"), Place::Lower,
         wiringFigure, fixedSize<640, 340>, [](const Moment& m) { return m.sheet.diagram.has_value(); }},
        {FigureId::Heads, phrase("heads"), phrase("A heatmap for each head"), Place::Lower, headsFigure,
         fixedSize<760, 440>, [](const Moment& m) { return m.headCount() > 1 && !m.isLayered(); }},
        {FigureId::Layers, phrase("heads"), phrase("The heads that this step involves"), Place::Lower, layersFigure,
         fixedSize<760, 520>, &Moment::isLayered},
        {FigureId::Overview, phrase("all heads"), phrase("A heatmap for every layer and head"), Place::Stage,
         overviewFigure, fixedSize<1200, 960>, &Moment::isLayered},
        {FigureId::Geometry, phrase("geometry"), phrase("The query and the keys as arrows"), Place::Lower,
         geometryFigure, fixedSize<600, 560>, hasArrows},
        {FigureId::Model, phrase("whole model"), phrase("The tokens, a map of the whole model, and its prediction"),
         Place::Stage, stepsFigure, stepsDesignSize, [](const Moment& m) { return m.trace->map.walk >= 0; }},
    };
    return kinds;
}

const FigureKind& figureKind(FigureId id)
{
    return *std::ranges::find(figureKinds(), id, &FigureKind::id);
}

const FigureKind& mainFigure(const View& view)
{
    return figureKind(view.figures.at(0));
}

std::vector<const FigureKind*> figuresOfView(const View& view)
{
    return collect(view.figures, [](FigureId id) { return &figureKind(id); });
}

} // namespace attnlab
