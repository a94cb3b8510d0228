#pragma once

#include "ui/document/player.h"
#include "ui/figures/heatmap_plot.h"

#include <QWidget>

namespace attnlab {

/// A click selects a cell, a double-click goes to its step, and a right-click blocks it.
class HeatmapView : public QWidget {
public:
    explicit HeatmapView(Player& player);

    const HeatmapLayout& cells() const { return m_plot.layout(); }
    bool clicksBlock() const { return m_clicksBlock; }
    void setClicksBlock(bool on);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void follow(bool resized);

    Player& m_player;
    HeatmapPlot m_plot;
    Transition m_shown;
    bool m_clicksBlock = false;
};

} // namespace attnlab
