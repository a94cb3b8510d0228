#pragma once

#include "ui/document/player.h"
#include "ui/figures/heatmap/heatmap_plot.h"

namespace attnlab {

/// A click selects a cell, a double-click goes to its step, and a right-click blocks it.
/// Where cells are small, the wheel zooms and a drag pans.
class HeatmapView : public HeatmapPlot {
public:
    explicit HeatmapView(Player& player);

    bool clicksBlock() const { return m_clicksBlock; }
    void setClicksBlock(bool on);

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void follow();
    /// The cell under `point` stays there.
    void zoom(double factor, QPointF point);
    bool isZoomable() const;
    QString tipAt(QPointF point) const;

    Player& m_player;
    Transition m_followed;
    Transition m_shown; ///< the same, as the heatmap shows it
    bool m_clicksBlock = false;
    int m_followedRow = -1;
    QRectF m_exactPart; ///< before rounding, so that small turns of the wheel add up
    QPointF m_pressedAt;
    QRect m_pressedPart;
};

} // namespace attnlab
