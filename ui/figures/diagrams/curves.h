#pragma once

#include "core/attention/scaling_experiment.h"
#include "core/training/live_training.h"
#include "core/training/translator_trainer.h"
#include "ui/figures/canvas/picture.h"

// The experiments' charts. CurvePlot shows them live, and curvesFigure draws them for files, which any thread may do.

namespace attnlab {

struct Curve {
    QString name;
    Role role = Role::Weight;
    bool dashed = false; ///< so that colour is not the only difference
    QList<double> x;
    QList<double> y;

    bool operator==(const Curve&) const = default;
};

/// The y axis starts at 0.
struct CurveChart {
    QString xLabel;
    QString yLabel;
    bool octaves = false; ///< x in powers of two
    Qt::Alignment legend = Qt::AlignTop | Qt::AlignRight;
    std::vector<Curve> curves;
    double xLow = 0;
    double xHigh = 1;
    double yHigh = 1;

    bool operator==(const CurveChart&) const = default;
};

/// Each has a curve for each name.
CurveChart lossChart(const QStringList& names, const std::vector<std::vector<double>>& losses, int totalSteps);
CurveChart qualityChart(const QStringList& names, const std::vector<std::vector<LengthQuality>>& qualities);
CurveChart inductionChart(const std::vector<LiveTraining::Snapshot>& snapshots, int totalSteps);
/// Of the largest weight, or else of the entropy.
CurveChart scalingChart(const std::vector<ScalingPoint>& points, bool largest);

Picture curvesFigure(const DrawingStyle& style, const CurveChart& chart, const QSizeF& size);

} // namespace attnlab
