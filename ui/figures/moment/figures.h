#pragma once

#include "core/attention/scaling_experiment.h"
#include "core/formats/import/matrix_text.h"
#include "ui/figures/canvas/picture.h"
#include "ui/figures/moment/moment.h"

namespace attnlab {

/// A pure function of its arguments, which may run on any thread.
using Figure = Picture (*)(const DrawingStyle& style, const Moment& moment, const QSizeF& size);

/// What the parts of one figure draw with.
struct Drawing {
    Drawing(Picture& on, const Moment& shown, double typeSize = 0) : picture(on), moment(shown), em(typeSize) {}

    Picture& picture;
    const Moment& moment;
    double em;
    const DrawingStyle& style = picture.style;
};

/// The step as it is worked out: one row per key, computed left to right.
Picture stageFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The formula of the number in focus, with its real operands.
Picture arithmeticFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The keys and the query as arrows, the angle between them, and the context inside the values' hull.
Picture geometryFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The weight or the score that each query gives each key, with its axes and its legend.
Picture heatmapFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// Lines from word to word, as thick as their weights.
Picture arcsFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// A small heatmap for each site of the step, on one scale.
Picture headsFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// Every layer and head of a layered model, with each layer's mean, or sorted by what the heads do.
Picture overviewFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The same for the parts that the current step involves, to stand beside the stage.
Picture layersFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The sheet's diagram, with the current stage marked.
Picture wiringFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// A recurrent encoder and decoder unrolled in time, with the weights flowing into the context.
Picture unrolledFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// A transformer's layer, with the residual stream as its spine and the current stage marked.
Picture spineFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The keys and values that a decoder keeps, with the work that they save and the memory that they take.
Picture cacheFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// Which scores online softmax holds at this moment, and what that saves.
Picture memoryFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The next word's probabilities as sampling reshapes them, and the drawn number on their running sum.
Picture samplingFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The loss at each step of descent so far.
Picture lossFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The likeliest words after each layer.
Picture lensFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The likeliest words for each mask, or labels for a picture.
Picture likeliestFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// A picture cut into patches, with one patch's weights drawn over it.
Picture patchesFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The same with the weights of all layers multiplied together.
Picture rolloutFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The candidates of a beam search in the latest steps.
Picture beamFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// A text with its words and sentences shaded by weight.
Picture passageFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The heatmaps of a comparison on one scale, with their outputs, and B − A if the axes agree.
Picture compareFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size);
/// The numbers that those figures show. The heatmap's are cropped, and lack the rows that are not reached.
LabelledMatrix heatmapNumbers(const Moment& moment);
LabelledMatrix arcsNumbers(const Moment& moment);
LabelledMatrix lossNumbers(const Moment& moment);
LabelledMatrix lensNumbers(const Moment& moment);
LabelledMatrix likeliestNumbers(const Moment& moment);
LabelledMatrix patchesNumbers(const Moment& moment);
LabelledMatrix rolloutNumbers(const Moment& moment);
/// Sizes that grow until every word has room.
QSize arcsDesignSize(const Moment& moment);
QSize unrolledDesignSize(const Moment& moment);
QSize lensDesignSize(const Moment& moment);
QSize compareDesignSize(const Moment& moment);
/// Why a scene has no steps. Vectors of unequal widths are drawn place by place.
Picture problemFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size, double em);
/// The steps, with one of them opened into its layers and stages.
Picture timelineFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size, Playhead open);

/// A colour bar between two words, in the middle of a line.
void addScaleBar(Picture& picture, const QRectF& line, double pixels, const QString& low, const QString& high,
                 const std::function<QColor(double)>& colourAt);
QString scaleEnd(double value);
/// That of small heatmaps.
void addWeightScale(Picture& picture, const Moment& moment, const QRectF& line, double em);

/// One random query's weights at one dimension, unscaled beside scaled.
Picture scalingFigure(const DrawingStyle& style, const ScalingPoint& point, const QRectF& area);

/// The step, the stage and the number in focus.
QString describeStage(const Moment& moment);
/// The axes, and the strongest key of the latest row.
QString describeWeights(const Moment& moment);

} // namespace attnlab
