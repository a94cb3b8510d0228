#include "ui/editors/heatmap_view.h"

#include "core/base/number_text.h"
#include "ui/editors/controls.h"
#include "ui/editors/views.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

constexpr double zoomPerNotch = 1.5;
constexpr double largestCellEms = 3; ///< zooming stops where the numbers are easy to read

/// Beside the overview, the open head is shown whole too. So are imported weights at the start: they are the input,
/// unless a quiz asks about them.
MomentPtr asHeatmapShows(const MomentPtr& moment)
{
    const bool whole = moment->view.overview || (moment->hasSite() && !moment->site().numbers.hasScores() &&
                                                 moment->stage() < 0 && !moment->view.impartial);
    return whole ? withFinished(moment, true) : moment;
}

QRect roundedPart(const QRectF& part)
{
    return {part.topLeft().toPoint(), part.size().toSize()};
}

} // namespace

HeatmapView::HeatmapView(Player& player) : m_player(player)
{
    setObjectName("heatmap");
    setAccessibleName(qsay("Heatmap"));
    connect(&player, &Player::moved, this, [this] { setAccessibleDescription(describeWeights(*m_player.moment())); });
    connect(&player, &Player::frameChanged, this, &HeatmapView::follow);
    connect(&player.document(), &Document::evaluated, this, [this](Document::Change change) {
        if (change == Document::Change::Opened)
            showPart({});
    });
}

void HeatmapView::setClicksBlock(bool on)
{
    m_clicksBlock = on;
    setCursor(on ? Qt::CrossCursor : Qt::ArrowCursor);
}

/// A hidden view follows too, or it would keep an old trace and its model alive.
void HeatmapView::follow()
{
    const Transition& now = m_player.transition();
    const auto shown = [&](const MomentPtr& moment) {
        return moment == m_followed.later     ? m_shown.later
               : moment == m_followed.earlier ? m_shown.earlier
                                              : asHeatmapShows(moment);
    };
    const MomentPtr later = shown(now.later);
    m_shown = {now.earlier == now.later ? later : shown(now.earlier), later};
    m_followed = now;
    setMoments(m_shown.earlier, later, now.fraction);
    // The row of a new step comes into view.
    const Moment& moment = *m_player.moment();
    if (const int row = isVisible() && moment.hasSite() && moment.stage() >= 0 ? moment.step().row : -1;
        std::exchange(m_followedRow, row) != row && row >= 0 && !part().contains(part().left(), row))
        showPart(part().translated(0, row - part().center().y()));
}

bool HeatmapView::isZoomable() const
{
    const QSizeF cell = cells().cellRect(0, 0).size();
    return !part().isEmpty() &&
           (cells().isZoomed() || std::min(cell.width(), cell.height()) < 0.5 * largestCellEms * cells().em);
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
    const QSizeF size = (area.size() / pitch).boundedTo(cells().whole).expandedTo({1, 1});
    const double across = std::clamp((point.x() - area.left()) / area.width(), 0.0, 1.0);
    const double down = std::clamp((point.y() - area.top()) / area.height(), 0.0, 1.0);
    const QSizeF lost = m_exactPart.size() - size;
    m_exactPart = {m_exactPart.topLeft() + QPointF(across * lost.width(), down * lost.height()), size};
    showPart(roundedPart(m_exactPart));
}

QString HeatmapView::tipAt(QPointF point) const
{
    const std::optional<SiteCell> cell = cellAt(point);
    if (!cell || !isZoomable())
        return {};
    const Heatmap map(*m_shown.later);
    QString hint = literalTip(qsay("Turn the wheel to zoom, and drag to pan."));
    if (!map.known(cell->query) || map.blocked(cell->query, cell->key))
        return hint;
    return literalTip(map.rowLabel(cell->query) + " → " + map.keyLabel(cell->key) + ": " +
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
    if (!event->buttons().testFlag(Qt::LeftButton) || m_pressedPart.size() != part().size() || !cells().isZoomed())
        return;
    const QPointF moved = m_pressedAt - event->position();
    showPart(m_pressedPart.translated(qRound(moved.x() * part().width() / cells().cells.width()),
                                      qRound(moved.y() * part().height() / cells().cells.height())));
}

void HeatmapView::showEvent(QShowEvent* event)
{
    HeatmapPlot::showEvent(event);
    follow();
}

void HeatmapView::mousePressEvent(QMouseEvent* event)
{
    m_player.finishAnimation();
    m_pressedAt = event->position();
    m_pressedPart = part();
    const std::optional<SiteCell> cell = cellAt(event->position());
    if (!cell)
        m_player.select(std::nullopt);
    else if (m_clicksBlock || event->button() == Qt::RightButton)
        toggleBlockedCell(m_player, *cell);
    else if (Heatmap(*m_shown.later).known(cell->query))
        m_player.selectInHeatmap(*cell);
}

void HeatmapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const std::optional<SiteCell> cell = cellAt(event->position());
    if (!cell || m_clicksBlock || event->button() != Qt::LeftButton)
        return mousePressEvent(event);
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
