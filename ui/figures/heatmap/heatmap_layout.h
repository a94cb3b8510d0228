#pragma once

#include "ui/figures/canvas/picture.h"
#include "ui/figures/heatmap/heatmap.h"

namespace attnlab {

/// A remark under a heatmap, perhaps after a sample of the cells that it is about.
struct HeatmapNote {
    QString text;
    std::optional<double> sample; ///< a number whose colour is not on the bar
    bool hatched = false;
    QRectF rect;

    bool hasSample() const { return sample || hatched; }
};

/// Where a heatmap's parts go in a given size.
struct HeatmapLayout {
    HeatmapLayout() = default;
    /// `inView` is moved to lie within the heatmap. If it is empty, all of its area is in view.
    HeatmapLayout(const DrawingStyle& style, const Heatmap& map, const QSizeF& size, const QRect& inView = {});

    QSize whole; ///< columns and rows
    QRect part;  ///< those that fill `cells`
    double em = 12;
    QRect cells;
    QRect legend;           ///< empty if there is none
    QRectF title;           ///< its first line
    QStringList titleLines; ///< several if one would need small type
    QRectF used;            ///< everything, with its margins
    QSizeF room;
    double labelPixels = 0;
    double axisPixels = 0; ///< of titles, positions and notes
    QSizeF labelRoom;      ///< left of the rows, and above the columns
    QStringList rowTitle;  ///< the lines of each
    QStringList columnTitle;
    std::vector<HeatmapNote> notes;
    bool upright = false; ///< the column labels
    bool sums = false;    ///< stand right of the rows
    int numberPixels = 0; ///< 0 if the numbers do not fit

    bool isZoomed() const { return part.size() != whole; }
    QRectF cellRect(int row, int col) const;
    QRectF rowRect(int row) const;
    /// The axes whose part in view has no room for its words.
    Qt::Orientations counted() const;

private:
    struct Trial;
    /// Returns the size of a cell.
    QSizeF chooseLabels(const Trial& trial);

    Qt::Orientations m_wordless; ///< no room is kept for their words
};

/// The heatmap figure, with its highlight apart, because on screen that moves while the rest stays.
struct HeatmapPictures {
    HeatmapLayout layout;
    Picture body;
    Picture highlight; ///< the current row, the selected cell and its operands
};
HeatmapPictures heatmapPictures(const DrawingStyle& style, const Moment& moment, const QSizeF& size,
                                const QRect& inView = {});

/// The size at which a heatmap with a set type size has cells of a pleasant size, and all its words.
QSize heatmapDesignSize(const Moment& moment);

} // namespace attnlab
