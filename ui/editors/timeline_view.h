#pragma once

#include "ui/editors/picture_view.h"

namespace attnlab {

/// A click goes to a stage; a drag scrubs through the animations.
class TimelineView : public PictureView {
public:
    explicit TimelineView(Player& player);

protected:
    Picture draw(const Moment& moment) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// A stage is complete at the middle of its box.
    double positionAt(double x);

    std::optional<int> m_heldStep; ///< stays open during a drag, so that the boxes hold still under the mouse
    double m_pressedAt = 0;
    bool m_scrubbing = false;
};

} // namespace attnlab
