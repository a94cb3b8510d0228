#include "ui/editors/picture_view.h"

#include "ui/figures/paint.h"

#include <QPainter>

namespace attnlab {

PictureView::PictureView(Player& player, Figure figure, QWidget* parent)
    : QWidget(parent), m_player(player), m_figure(figure)
{
    connect(&player, &Player::frameChanged, this, [this] {
        const Transition& now = m_player.transition();
        std::erase_if(m_pictures,
                      [&](const auto& entry) { return entry.first != now.earlier && entry.first != now.later; });
        update();
    });
}

const Picture& PictureView::pictureOf(const MomentPtr& moment)
{
    auto found = m_pictures.find(moment);
    if (found == m_pictures.end()) {
        const TextFloor floor(textFloorOf(*this));
        found = m_pictures.emplace(moment, draw(*moment)).first;
    }
    return found->second;
}

Target PictureView::targetAt(QPointF point)
{
    const Mark* mark = picture().markAt(point);
    return mark != nullptr ? mark->target : Target();
}

void PictureView::redraw()
{
    m_pictures.clear();
    update();
}

void PictureView::paintEvent(QPaintEvent* /*event*/)
{
    const TextFloor floor(textFloorOf(*this));
    QPainter painter(this);
    const Transition& now = m_player.transition();
    if (now.earlier == now.later)
        paintPicture(painter, pictureOf(now.later));
    else
        paintPicture(painter, blend(pictureOf(now.earlier), pictureOf(now.later), now.fraction));
}

void PictureView::resizeEvent(QResizeEvent* /*event*/)
{
    redraw();
}

} // namespace attnlab
