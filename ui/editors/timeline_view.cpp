#include "ui/editors/timeline_view.h"

#include <QMouseEvent>

namespace attnlab {

TimelineView::TimelineView(Player& player) : PictureView(player, nullptr)
{
    setObjectName("timeline");
    setCursor(Qt::PointingHandCursor);
}

Picture TimelineView::draw(const Moment& moment) const
{
    return timelineFigure(styleOf(*this), moment, size(), m_heldStep.value_or(moment.view.playhead.step));
}

double TimelineView::positionAt(double x)
{
    double position = 0;
    for (const Mark& mark : picture().marks)
        if (mark.target.kind == Target::Kind::Position && x >= mark.rect.left())
            position = mark.target.cell.row - 0.5 +
                       mark.target.cell.col * std::min(0.999, (x - mark.rect.left()) / mark.rect.width());
    return position;
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    m_heldStep = moment().view.playhead.step;
    m_pressedAt = event->position().x();
    player().goTo(qRound(positionAt(m_pressedAt)));
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    m_scrubbing = m_scrubbing || std::abs(event->position().x() - m_pressedAt) > 4;
    if (m_scrubbing)
        player().scrub(positionAt(event->position().x()));
}

void TimelineView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (std::exchange(m_scrubbing, false))
        player().finishAnimation();
    m_heldStep.reset();
    redraw();
}

} // namespace attnlab
