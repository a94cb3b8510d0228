#include "ui/window/menus.h"

namespace attnlab {
namespace {

class Swipes : public QObject {
public:
    Swipes(Panes& panes, std::function<void(int)> advance)
        : QObject(&panes), m_panes(panes), m_advance(std::move(advance))
    {
        QCoreApplication::instance()->installEventFilter(this);
    }

protected:
    /// Qt turns a touch into the mouse's events, which the window's handle gets before any widget does.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if ((event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseButtonRelease) ||
            watched != m_panes.window.windowHandle())
            return false;
        const auto* touch = static_cast<QMouseEvent*>(event);
        if (touch->deviceType() != QInputDevice::DeviceType::TouchScreen)
            return false;
        if (event->type() == QEvent::MouseButtonPress) {
            m_start = isSwiped(m_panes.window.childAt(touch->pos())) ? std::optional(touch->pos()) : std::nullopt;
            m_scene = &m_panes.document.scene();
        } else if (m_start && m_scene == &m_panes.document.scene()) { // or a number was dragged
            const QPoint moved = touch->pos() - *m_start;
            if (std::abs(moved.x()) > std::max(leastSwipe, 2 * std::abs(moved.y())))
                QTimer::singleShot(0, this, [this, moved] { m_advance(moved.x() < 0 ? 1 : -1); });
        }
        return false;
    }

private:
    static constexpr int leastSwipe = 80;

    /// The timeline, a slider and the heatmap have their own use for a drag.
    bool isSwiped(const QWidget* widget) const
    {
        return widget != nullptr && (widget->objectName() == "stage" ||
                                     (m_panes.slide().isAncestorOf(widget) && !widget->inherits("QAbstractSlider") &&
                                      !widget->inherits("QCustomPlot")));
    }

    Panes& m_panes;
    std::function<void(int)> m_advance;
    std::optional<QPoint> m_start;
    const Scene* m_scene = nullptr;
};

} // namespace

void addSwipes(Panes& panes, const std::function<void(int)>& advance)
{
    new Swipes(panes, advance);
}

} // namespace attnlab
