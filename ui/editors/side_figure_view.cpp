#include "ui/editors/picture_view.h"
#include "ui/editors/views.h"

#include <QMouseEvent>

namespace attnlab {
namespace {

class SideFigureView : public PictureView {
public:
    SideFigureView(Player& player, const FigureKind& kind) : PictureView(player, kind.draw)
    {
        setObjectName(displayText(kind.name() + " view"));
        setAccessibleName(qsay(kind.title));
        setAccessibleDescription(qsay(kind.description));
        setMouseTracking(true);
    }

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        const Mark* mark = picture().markAt(event->position());
        const Target target = targetAt(event->position());
        if (target.kind == Target::Kind::Tip)
            grab(target.cell, mark->rect.center() - event->position());
        else
            goTo(target);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        if (m_dragged.empty()) {
            setCursor(targetAt(event->position()).kind == Target::Kind::None ? Qt::ArrowCursor
                                                                             : Qt::PointingHandCursor);
            return;
        }
        const double extent = moment().view.extent;
        const QPointF offset =
            (event->position() + m_grip - picture().frame.center()) * (2 * extent / picture().frame.width());
        const double perUnit = std::pow(10, -std::floor(std::log10(extent / 8)));
        document().edit(
            qsay("drag an arrow"),
            [&](Scene& scene) {
                for (int col = 0; col < sizeOf(m_dragged); ++col)
                    m_dragged[col].set(scene,
                                       std::round((col == 0 ? offset.x() : -offset.y()) * perUnit) / perUnit + 0.0);
            },
            m_gesture);
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override
    {
        if (!std::exchange(m_dragged, {}).empty())
            player().adjust([](Viewpoint& view) { view.extent = 0; });
    }

private:
    void grab(const Cell& arrow, QPointF offset)
    {
        const int dimensions = moment().sheet.block(arrow.block).numbers.cols();
        for (int col = 0; col < dimensions && dimensions <= 2; ++col)
            if (const auto number = numberHandle(moment(), document().scene(), {arrow.block, arrow.row, col}))
                m_dragged.push_back(*number);
        m_grip = offset;
        m_gesture = document().newGesture();
        // The scale and the key in focus hold still for the length of the drag.
        const double extent = m_dragged.empty() ? 0 : picture().extent;
        const int key = arrow.block == moment().panel().query ? moment().panel().key : arrow.row;
        player().setPlaying(false);
        player().adjust(
            [&](Viewpoint& view) {
                view.extent = extent;
                view.key = key;
            },
            false);
    }

    std::vector<NumberHandle> m_dragged; ///< an arrow's x and y
    QPointF m_grip;                      ///< from the mouse to the tip
    int m_gesture = 0;
};

} // namespace

QWidget* sideFigureView(Player& player, const FigureKind& kind)
{
    return new SideFigureView(player, kind);
}

} // namespace attnlab
