#include "ui/editors/heatmap_view.h"

#include "core/base/number_text.h"
#include "ui/editors/controls.h"
#include "ui/editors/stage_view.h"
#include "ui/figures/description.h"
#include "ui/figures/slide.h"
#include "ui/figures/style.h"

#include <QMouseEvent>
#include <QToolTip>

namespace attnlab {
namespace {

constexpr double zoomPerNotch = 1.5;
constexpr double largestCellEms = 3; ///< zooming stops where the numbers are easy to read

/// Beside the overview, the open head is shown whole too. So are imported weights at the start: they are the input.
MomentPtr asHeatmapShows(const MomentPtr& moment)
{
    const bool whole =
        moment->view.overview || (moment->hasSite() && !moment->site().numbers.hasScores() && moment->stage() < 0);
    return whole ? withFinished(moment, true) : moment;
}

QRect roundedPart(const QRectF& part)
{
    return {part.topLeft().toPoint(), part.size().toSize()};
}

} // namespace

HeatmapView::HeatmapView(Player& player) : m_player(player), m_plot(this)
{
    setObjectName("heatmap");
    setAccessibleName("Heatmap");
    connect(&player, &Player::moved, this, [this] { setAccessibleDescription(describeWeights(*m_player.moment())); });
    connect(&player, &Player::frameChanged, this, [this] { follow(false); });
    connect(&player.document(), &Document::evaluated, this, [this](Document::Change change) {
        if (change == Document::Change::Opened)
            m_plot.showPart({0, 0, cells().cols, cells().rows});
    });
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
        // A large heatmap takes a while to survey, so the one on screen is used again.
        const auto heatmapOf = [&](const MomentPtr& moment) {
            return !resized && moment == m_shown.later ? m_plot.heatmap() : Heatmap(asHeatmapShows(moment), options);
        };
        const Heatmap later = heatmapOf(now.later);
        m_plot.setHeatmaps(now.earlier == now.later ? later : heatmapOf(now.earlier), later, size());
    }
    m_shown = now;
    const Moment& moment = *m_player.moment();
    if (const int row = moment.hasSite() && moment.stage() >= 0 ? moment.step().row : -1;
        std::exchange(m_followedRow, row) != row && row >= 0)
        keepInView(row);
    m_plot.showAt(now.fraction);
}

void HeatmapView::keepInView(int row)
{
    if (row < part().top() || row > part().bottom())
        m_plot.showPart(part().translated(0, row - part().center().y()));
}

bool HeatmapView::isZoomable() const
{
    if (cells().rows == 0)
        return false;
    const QSizeF cell = cells().cellRect(0, 0).size();
    return std::min(cell.width(), cell.height()) < 0.5 * largestCellEms * cells().em ||
           part().size() != QSize(cells().cols, cells().rows);
}

void HeatmapView::zoom(double factor, QPointF point)
{
    const QRectF area = cells().cells;
    if (roundedPart(m_exactPart) != part())
        m_exactPart = part();
    // The narrower side of a cell grows first, until the cells are square.
    const double pitch =
        std::min(factor * std::min(area.width() / m_exactPart.width(), area.height() / m_exactPart.height()),
                 largestCellEms * cells().em);
    const QSizeF size = (area.size() / pitch).boundedTo(QSizeF(cells().cols, cells().rows)).expandedTo({1, 1});
    const double across = std::clamp((point.x() - area.left()) / area.width(), 0.0, 1.0);
    const double down = std::clamp((point.y() - area.top()) / area.height(), 0.0, 1.0);
    const QSizeF lost = m_exactPart.size() - size;
    m_exactPart = {m_exactPart.topLeft() + QPointF(across * lost.width(), down * lost.height()), size};
    m_plot.showPart(roundedPart(m_exactPart));
}

QString HeatmapView::tipAt(QPointF point) const
{
    const std::optional<SiteCell> cell = m_plot.cellAt(point);
    if (!cell || !isZoomable())
        return {};
    const Heatmap& map = m_plot.heatmap();
    QString hint = literalTip("Turn the wheel to zoom, and drag to pan.");
    if (!map.known(cell->query) || map.blocked(cell->query, cell->key))
        return hint;
    return literalTip(map.rowLabels[cell->query] + " → " + map.colLabels[cell->key] + ": " +
                      displayText(numberText(map.value(cell->query, cell->key), 4))) +
           hint;
}

bool HeatmapView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tipAt(help->pos()), this);
    return true;
}

void HeatmapView::wheelEvent(QWheelEvent* event)
{
    if (isZoomable())
        zoom(std::pow(zoomPerNotch, event->angleDelta().y() / 120.0), event->position());
}

void HeatmapView::mouseMoveEvent(QMouseEvent* event)
{
    if (!event->buttons().testFlag(Qt::LeftButton) || m_pressedPart.size() != part().size() || cells().cells.isEmpty())
        return;
    const QPointF moved = m_pressedAt - event->position();
    m_plot.showPart(m_pressedPart.translated(qRound(moved.x() * part().width() / cells().cells.width()),
                                             qRound(moved.y() * part().height() / cells().cells.height())));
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
    m_player.finishAnimation();
    m_pressedAt = event->position();
    m_pressedPart = part();
    const std::optional<SiteCell> cell = m_plot.cellAt(event->position());
    if (!cell)
        m_player.select(std::nullopt);
    else if (m_clicksBlock || event->button() == Qt::RightButton)
        toggleBlockedCell(m_player, *cell);
    else if (m_plot.heatmap().known(cell->query))
        m_player.selectInHeatmap(*cell);
}

void HeatmapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::optional<SiteCell> cell = m_plot.cellAt(event->position());
    if (!cell || m_clicksBlock || event->button() != Qt::LeftButton) {
        mousePressEvent(event);
        return;
    }
    const MomentPtr moment = m_player.moment();
    const std::vector<Step>& steps = moment->walk().steps;
    for (int i = 0; i < sizeOf(steps); ++i)
        if (const int stage = steps[i].weightStage(moment->view.site);
            stage >= 0 && steps[i].row == cell->query && steps[i].involves(moment->view.site)) {
            m_player.goTo(positionOf(moment->walk(), {i, stage}));
            m_player.selectInHeatmap(*cell);
        }
}

} // namespace attnlab
