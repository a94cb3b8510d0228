#pragma once

#include "ui/document/player.h"
#include "ui/figures/heatmap_plot.h"

#include <QWidget>

namespace attnlab {

/// A click selects a cell, a double-click goes to its step, and a right-click blocks it.
/// Where cells are small, the wheel zooms and a drag pans.
class HeatmapView : public QWidget {
public:
    explicit HeatmapView(Player& player);

    const HeatmapLayout& cells() const { return m_plot.layout(); }
    /// The columns and rows in view.
    QRect part() const { return m_plot.part(); }
    bool clicksBlock() const { return m_clicksBlock; }
    void setClicksBlock(bool on);

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void follow(bool resized);
    /// Pans to the row of a new step, if it is out of view.
    void keepInView(int row);
    /// The cell under `point` stays there.
    void zoom(double factor, QPointF point);
    bool isZoomable() const;
    QString tipAt(QPointF point) const;

    Player& m_player;
    HeatmapPlot m_plot;
    Transition m_shown;
    bool m_clicksBlock = false;
    int m_followedRow = -1;
    QRectF m_exactPart; ///< before rounding, so that small turns of the wheel add up
    QPointF m_pressedAt;
    QRect m_pressedPart;
};

} // namespace attnlab
