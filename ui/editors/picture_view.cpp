#include "ui/editors/picture_view.h"

#include <QCoreApplication>
#include <QPaintEvent>
#include <QPainter>

namespace attnlab {

PictureView::PictureView(Player& player, Figure figure, QWidget* parent)
    : QWidget(parent), m_player(player), m_figure(figure)
{
    connect(&player, &Player::frameChanged, this, [this] {
        const Transition& now = m_player.transition();
        std::erase_if(m_pictures,
                      [&](const auto& entry) { return entry.first != now.earlier && entry.first != now.later; });
        // It comes before the window's repaint, and once however often the frame changes until then.
        if (!std::exchange(m_behind, true))
            QCoreApplication::postEvent(this, new QEvent(QEvent::User), Qt::HighEventPriority);
    });
}

const Picture& PictureView::pictureOf(const MomentPtr& moment)
{
    auto found = m_pictures.find(moment);
    if (found == m_pictures.end())
        found = m_pictures.emplace(moment, draw(*moment)).first;
    return found->second;
}

Target PictureView::targetAt(QPointF point)
{
    const Mark* mark = picture().markAt(point);
    return mark != nullptr ? mark->target : Target();
}

void PictureView::goTo(const Target& target)
{
    if (target.kind == Target::Kind::Site)
        m_player.openSite(target.as<int>());
    else if (target.kind == Target::Kind::Order)
        m_player.adjust([&](Viewpoint& view) { view.sort = target.as<HeadSort>(); });
    else if (target.kind == Target::Kind::Scale)
        m_player.adjust([&](Viewpoint& view) { view.thumbnails = target.as<Thumbnails>(); }, false);
    else if (target.kind == Target::Kind::Switch)
        perform(document(), moment().trace->switchHeads(target.as<std::vector<int>>()));
    else if (target.kind == Target::Kind::ArcWord)
        m_player.selectWord(target.as<SiteCell>());
    else if (const auto& actions = moment().sheet.actions;
             target.kind == Target::Kind::Action && actions.contains(target.as<std::string>()))
        perform(document(), actions.at(target.as<std::string>()));
    else if (target.kind == Target::Kind::Token)
        m_player.readToken(target.as<int>());
    else if (target.kind == Target::Kind::Part)
        m_player.openPart(target.as<int>());
    else if (target.kind == Target::Kind::Position)
        m_player.goTo(target.as<Stretch>().first);
}

void PictureView::redraw()
{
    m_pictures.clear();
    m_behind = true;
    update();
}

QRegion PictureView::catchUp()
{
    if (!std::exchange(m_behind, false))
        return {};
    const Transition& now = m_player.transition();
    const Picture before = std::exchange(
        m_frame, now.earlier == now.later ? pictureOf(now.later)
                                          : blend(pictureOf(now.earlier), pictureOf(now.later), now.fraction));
    return changedRegion(before, m_frame, size());
}

void PictureView::customEvent(QEvent* /*event*/)
{
    // A view that is out of sight stays behind until it is painted.
    if (!visibleRegion().isEmpty())
        update(catchUp());
}

void PictureView::paintEvent(QPaintEvent* event)
{
    if (const QRegion missed = catchUp() - event->region(); !missed.isEmpty())
        update(missed);
    QPainter painter(this);
    paintPicture(painter, m_frame, &event->region());
}

void DrawnView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintPicture(painter, m_draw(*this));
}

} // namespace attnlab
