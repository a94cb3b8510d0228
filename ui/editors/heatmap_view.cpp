#include "ui/editors/heatmap_view.h"

#include "ui/editors/stage_view.h"
#include "ui/figures/description.h"
#include "ui/figures/slide.h"

#include <QMouseEvent>

namespace attnlab {

HeatmapView::HeatmapView(Player& player) : m_player(player), m_plot(this)
{
    setObjectName("heatmap");
    setAccessibleName("Heatmap");
    connect(&player, &Player::moved, this, [this] { setAccessibleDescription(describeWeights(*m_player.moment())); });
    connect(&player, &Player::frameChanged, this, [this] { follow(false); });
}

void HeatmapView::setClicksBlock(bool on)
{
    m_clicksBlock = on;
    setCursor(on ? Qt::CrossCursor : Qt::ArrowCursor);
}

void HeatmapView::follow(bool resized)
{
    if (!isVisible() || size().isEmpty())
        return;
    const TextFloor floor(textFloorOf(*this));
    const HeatmapOptions options = legible() > 0 ? heatmapOptionsFor(size()) : HeatmapOptions();
    const Transition& now = m_player.transition();
    if (resized || now.earlier != m_shown.earlier || now.later != m_shown.later) {
        // Beside the overview, the open head is shown whole too.
        const Heatmap later(now.later->view.overview ? withFinished(now.later, true) : now.later, options);
        m_plot.setHeatmaps(now.earlier == now.later ? later : Heatmap(now.earlier, options), later, size());
    }
    m_shown = now;
    m_plot.showAt(now.fraction);
}

void HeatmapView::resizeEvent(QResizeEvent* /*event*/)
{
    follow(true);
}

void HeatmapView::showEvent(QShowEvent* /*event*/)
{
    follow(true);
}

void HeatmapView::mousePressEvent(QMouseEvent* event)
{
    m_player.document().settle();
    m_player.finishAnimation();
    const std::optional<SiteCell> cell = cells().cellAt(event->position());
    if (!cell)
        m_player.select(std::nullopt);
    else if (m_clicksBlock || event->button() == Qt::RightButton)
        toggleBlockedCell(m_player, *cell);
    else if (Heatmap(m_player.moment(), {}).known(cell->query))
        m_player.selectInHeatmap(*cell);
}

void HeatmapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::optional<SiteCell> cell = cells().cellAt(event->position());
    if (!cell || m_clicksBlock || event->button() != Qt::LeftButton) {
        mousePressEvent(event);
        return;
    }
    const MomentPtr moment = m_player.moment();
    const std::vector<Step>& steps = moment->walk().steps;
    for (int i = 0; i < sizeOf(steps); ++i)
        if (const int stage = steps[i].stageIndex("normalize");
            stage >= 0 && steps[i].row == cell->query && steps[i].involves(moment->view.site)) {
            m_player.goTo(positionOf(moment->walk(), {i, stage}));
            m_player.selectInHeatmap(*cell);
        }
}

} // namespace attnlab
