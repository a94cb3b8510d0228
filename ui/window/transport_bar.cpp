#include "ui/window/transport_bar.h"

#include "ui/editors/controls.h"
#include "ui/editors/timeline_view.h"
#include "ui/figures/widget_style.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// A triangle that points the way, with a bar if it goes to the end.
class StepButton : public QToolButton {
public:
    StepButton(const QString& name, int direction, bool toEnd) : m_direction(direction), m_toEnd(toEnd)
    {
        setText("    ");
        setObjectName(name);
        setToolTip(name);
        setAccessibleName(name);
        setFocusPolicy(Qt::TabFocus);
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QToolButton::paintEvent(event);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(QRectF(rect()).center());
        painter.scale(m_direction * height() / 6.0, height() / 6.0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(windowStyle().ink);
        painter.drawPolygon(QPolygonF({{-0.8, -1}, {0.9, 0}, {-0.8, 1}}));
        if (m_toEnd)
            painter.drawRect(QRectF(0.9, -1, 0.3, 2));
    }

private:
    int m_direction;
    bool m_toEnd;
};

QString speedText(double speed)
{
    return QString::number(speed) + "×";
}

} // namespace

TransportBar::TransportBar(Player& player, const std::function<void(int)>& advance)
{
    setObjectName("bar");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(10, 0, 10, 0);
    line->setSpacing(4);
    const auto addStep = [&](const QString& name, int direction, bool toEnd, const std::function<void()>& move) {
        auto* button = new StepButton(name, direction, toEnd);
        connect(button, &QToolButton::clicked, this, move);
        line->addWidget(button);
    };
    QToolButton* play = toolButton("Pause", [&player] { player.setPlaying(!player.isPlaying()); });
    play->setProperty("look", "main");
    addStep("Start (Home)", -1, true, [&player] { player.goTo(0); });
    addStep("Previous stage (←)", -1, false, [advance] { advance(-1); });
    line->addWidget(play);
    addStep("Next stage (→)", 1, false, [advance] { advance(1); });
    addStep("Finish (End)", 1, true, [&player] { player.goToEnd(); });
    line->addSpacing(12);
    auto* timeline = new TimelineView(player);
    timeline->setAccessibleName("Timeline");
    timeline->setAccessibleDescription("The steps and their stages. The arrow keys move along it.");
    line->addWidget(timeline, 1);

    QToolButton* walk = toolButton("walk", [&player] {
        const Moment& moment = *player.moment();
        player.adjust(
            [next = (moment.view.walk + 1) % sizeOf(moment.trace->walks)](Viewpoint& view) { view.walk = next; });
    });
    line->addWidget(walk);
    QToolButton* speed = toolButton("speed");
    QMenu& speeds = buttonMenu(speed);
    speed->setAccessibleName("Speed");
    for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0})
        speeds.addAction(speedText(factor), &player, [&player, factor] { player.setSpeed(factor); });
    line->addWidget(speed);

    const auto refresh = [&player, play, speed, walk] {
        play->setText(player.isPlaying() ? "Pause" : "Play");
        speed->setText(speedText(player.speed()) + " ▾");
        const Moment& moment = *player.moment();
        const int walks = moment.trace ? sizeOf(moment.trace->walks) : 0;
        walk->setVisible(walks > 1);
        if (walks > 1)
            walk->setText(displayText(moment.trace->walks[(moment.view.walk + 1) % walks].name));
    };
    connect(&player, &Player::playingChanged, this, refresh);
    connect(&player, &Player::moved, this, refresh);
    refresh();
}

} // namespace attnlab
