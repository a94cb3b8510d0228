#pragma once

#include "ui/figures/moment/moment.h"

#include <QImage>

namespace attnlab {

/// What holds for a site's weights, or for its scores, wherever the playhead is.
struct SiteSurvey {
    int rows = 0;
    int cols = 0;
    WeightScale scale;
    std::shared_ptr<const DerivedRows> derived; ///< only for scores
    QStringList queries;
    QStringList keys;
    QList<double> sums;
    bool anyBlocked = false;
    bool anyPartial = false; ///< a row's weights do not sum to 1
    bool anyNotFinite = false;
    bool columnsSumToOne = false;
};

/// What a heatmap shows at a moment, which must outlive it. Cells and legend take their colours from one function.
struct Heatmap : SiteSurvey {
    Heatmap() = default;
    explicit Heatmap(const Moment& shown);

    const Moment* moment = nullptr;
    std::vector<RowProgress> progress;
    int knownCols = 0; ///< the later ones are words that are still to be written
    QRect crop;        ///< the columns and rows that are wanted
    QRect area;        ///< those of them that this picture has

    bool known(int row) const { return derived ? progress[row].scored : progress[row].weighted; }
    bool blocked(int row, int col) const
    {
        return progress[row].masked && col < knownCols && moment->site().numbers.blocked(row, col);
    }
    bool known(int row, int col) const { return known(row) && col < knownCols; }
    double value(int row, int col) const;
    QString text(int row, int col) const;
    QString keyLabel(int col) const { return col < knownCols ? keys[col] : QString(); }
    QString rowLabel(int row) const;
    QColor colourAt(const DrawingStyle& style, double value) const;
    /// A number of the scale, with the decimals that tell its ends apart.
    QString scaleText(double value) const;

    /// The columns and rows in `part`, in an image of at most `pixels`. A pixel shows the strongest of its cells.
    QImage pooled(const DrawingStyle& style, const QRect& part, const QSize& pixels) const;
};

/// The columns and rows of `cells` that one pixel stands for, in an image of `pixels`.
QRect cellsOfPixel(QPoint pixel, const QSize& pixels, const QSize& cells);
/// Which of several weights a pixel shows when it stands for them all: the one with the largest salience.
double weightSalience(double weight);
/// That weight among some cells, or nothing if all are blocked.
std::optional<double> strongestWeight(const SiteNumbers& numbers, const QRect& cells);

} // namespace attnlab
