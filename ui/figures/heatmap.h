#pragma once

#include "ui/figures/moment.h"
#include "ui/figures/style.h"

#include <QRectF>
#include <QStringList>

namespace attnlab {

struct HeatmapOptions {
    QString title;

    bool numbers = true;
    bool legend = true;
    double em = 0;            ///< the type size; by default it follows the size of the figure
    double floor = legible(); ///< kept, because a plot may redraw itself at any time
};

/// What a heatmap shows at a moment. The cells and the legend take their colours from the same function.
struct Heatmap {
    Heatmap() = default;
    Heatmap(MomentPtr shown, HeatmapOptions chosen);

    MomentPtr moment;
    HeatmapOptions options;
    int rows = 0;
    int cols = 0;
    std::vector<RowProgress> progress;
    std::shared_ptr<const DerivedRows> derived; ///< only while it shows scores
    double low = 0;
    double high = 1;
    QStringList rowLabels;
    QStringList colLabels;
    QStringList rowSums; ///< only when a row may not sum to 1
    bool anyBlocked = false;
    bool anyNotFinite = false;

    bool known(int row) const { return moment->view.scores ? progress[row].scored : progress[row].weighted; }
    bool blocked(int row, int col) const { return progress[row].masked && moment->site().numbers.blocked(row, col); }
    bool noVisibleKey(int row) const;
    double value(int row, int col) const;
    QString text(int row, int col) const;
    QColor colourAt(double value) const;
    QColor cellColour(int row, int col) const;
};

/// Where a heatmap's parts go in a given size.
struct HeatmapLayout {
    HeatmapLayout() = default;
    HeatmapLayout(const Heatmap& heatmap, const QSizeF& size);

    int rows = 0;
    int cols = 0;
    double em = 12;
    QRect cells;
    QRect legend;
    QRectF title;
    QRectF used; ///< everything, with its margins
    double labelPixels = 0;
    double labelWidth = 0; ///< the most that a word may take
    double rowLabelWidth = 0;
    bool slanted = false; ///< the column labels
    int numberPixels = 0; ///< 0 if the numbers do not fit

    QRectF cellRect(int row, int col) const;
    std::optional<SiteCell> cellAt(QPointF point) const;
};

} // namespace attnlab
