#pragma once

#include "ui/figures/heatmap.h"

#include <QImage>

namespace attnlab {

/// Draws a heatmap of too many cells for rectangles. It keeps a byte for each cell, ordered by how much the cell
/// needs to be seen, so that pooling is a maximum of bytes and a single bright cell is never lost.
class PooledCells {
public:
    /// The columns and rows in `part`, in an image of at most `pixels`.
    QImage image(const Heatmap& map, const QRect& part, const QSize& pixels);

private:
    enum class RowState : std::uint8_t { Missing, Unmasked, Masked };

    /// Forgets the shades if they are those of other numbers.
    void follow(const Heatmap& map);
    const std::uint8_t* shadesOf(const Heatmap& map, int row);

    std::weak_ptr<const Trace> m_trace;
    int m_site = 0;
    bool m_scores = false;
    int m_stride = 0;
    std::vector<std::uint8_t> m_shades;
    std::vector<RowState> m_rows;
};

} // namespace attnlab
