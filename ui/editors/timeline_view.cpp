#include "ui/editors/picture_view.h"
#include "ui/editors/views.h"

#include <QMouseEvent>

namespace attnlab {
namespace {

class TimelineView : public PictureView {
public:
    explicit TimelineView(Player& player) : PictureView(player, nullptr)
    {
        setObjectName("timeline");
        setCursor(Qt::PointingHandCursor);
    }

protected:
    Picture draw(const Moment& moment) const override
    {
        return timelineFigure(styleOf(*this), moment, size(), m_held.value_or(moment.view.playhead));
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        if (const Target target = targetAt(event->position()); target.kind == Target::Kind::Site)
            return goTo(target);
        m_held = moment().view.playhead;
        m_pressedAt = event->position().x();
        player().goTo(qRound(positionAt(m_pressedAt)));
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        m_scrubbing = m_scrubbing || (m_held && std::abs(event->position().x() - m_pressedAt) > 4);
        if (m_scrubbing)
            player().scrub(positionAt(event->position().x()));
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override
    {
        if (std::exchange(m_scrubbing, false))
            player().finishAnimation();
        m_held.reset();
        redraw();
    }

private:
    /// A stage is complete at the middle of its box.
    double positionAt(double x)
    {
        double position = 0;
        for (const Mark& mark : picture().marks)
            if (mark.target.kind == Target::Kind::Position && x >= mark.rect.left())
                position =
                    mark.target.as<Stretch>().first - 0.5 +
                    mark.target.as<Stretch>().count * std::min(0.999, (x - mark.rect.left()) / mark.rect.width());
        return position;
    }

    std::optional<Playhead> m_held; ///< stays open during a drag, so that the boxes hold still under the mouse
    double m_pressedAt = 0;
    bool m_scrubbing = false;
};

} // namespace

QWidget* timelineView(Player& player)
{
    return new TimelineView(player);
}

} // namespace attnlab
