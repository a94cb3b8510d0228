#pragma once

#include "ui/document/selection.h"
#include "ui/editors/picture_view.h"
#include "ui/figures/figure_kinds.h"

namespace attnlab {

/// A figure beside the stage. Its arrows can be dragged, and its small heatmaps and numbers chosen.
class SideFigureView : public PictureView {
public:
    SideFigureView(Player& player, const FigureKind& kind);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void grab(const Cell& arrow, QPointF offset);

    std::vector<NumberHandle> m_dragged; ///< an arrow's x and y
    QPointF m_grip;                      ///< from the mouse to the tip
    int m_gesture = 0;
};

} // namespace attnlab
