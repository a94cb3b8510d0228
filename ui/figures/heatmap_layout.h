#pragma once

#include "ui/figures/heatmap.h"
#include "ui/figures/picture.h"

namespace attnlab {

/// Where a heatmap's parts go in a given size.
struct HeatmapLayout {
    HeatmapLayout() = default;
    /// `inView` is moved to lie within the heatmap. If it is empty, everything is in view.
    HeatmapLayout(const DrawingStyle& style, const Heatmap& map, const QSizeF& size, const QRect& inView = {});

    QSize whole; ///< columns and rows
    QRect part;  ///< those that fill `cells`
    double em = 12;
    QRect cells;
    QRect legend; ///< empty if there is none
    QRectF title;
    QRectF used; ///< everything, with its margins
    double labelPixels = 0;
    double labelWidth = 0; ///< the most that a word may take
    double rowLabelWidth = 0;
    bool upright = false; ///< the column labels
    bool sums = false;    ///< stand right of the rows
    int numberPixels = 0; ///< 0 if the numbers do not fit

    bool isZoomed() const { return part.size() != whole; }
    QRectF cellRect(int row, int col) const;
    QRectF rowRect(int row) const;
};

/// The heatmap figure, with its highlight apart, because on screen that moves while the rest stays.
struct HeatmapPictures {
    HeatmapLayout layout;
    Picture body;
    Picture highlight; ///< the current row, the selected cell and its operands
};
HeatmapPictures heatmapPictures(const DrawingStyle& style, const Moment& moment, const QSizeF& size,
                                const QRect& inView = {});

/// The size at which a heatmap with a set type size has cells of a pleasant size.
QSize heatmapDesignSize(const Moment& moment);

} // namespace attnlab
