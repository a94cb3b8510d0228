#pragma once

#include "ui/document/player.h"
#include "ui/editors/controls.h"
#include "ui/figures/slide/figure_kinds.h"

namespace attnlab {

class HeatmapView;

/// The figures beside the stage: the heatmap or another view of the weights, and a second figure under it.
class SideColumn : public QWidget {
public:
    explicit SideColumn(Player& player);

    /// The name of the figure in the upper place.
    FigureId upperFigure() const;
    /// It then takes the whole column.
    bool showsComparison() const { return m_upper.tabs[m_upper.shown].kind->id == FigureId::Compare && m_comparing; }
    /// The stage and these figures, as a slide's view. A narrow slide gets the lower one only if the user picked it.
    View slideView(bool wide) const;

private:
    struct Tab {
        const FigureKind* kind = nullptr;
        bool scores = false; ///< the heatmap has one tab for weights and one for scores
        QToolButton* button = nullptr;
        QWidget* view = nullptr;
    };
    struct Place {
        std::vector<Tab> tabs;
        QBoxLayout* line = hbox({}, 2, {8, 0, 8, 0});
        QStackedWidget* stack = new QStackedWidget;
        int wanted = 0; ///< shown whenever the moment has that figure
        int shown = 0;
    };

    void addTab(Place& place, const FigureKind& kind, const QString& title, QWidget* view, bool scores = false);
    void refresh();
    void refresh(Place& place, int leastTabs);

    Player& m_player;
    Place m_upper;
    Place m_lower;
    HeatmapView* m_heatmap;
    QToolButton* m_mask;
    QToolButton* m_head;
    bool m_comparing = false;
};

} // namespace attnlab
