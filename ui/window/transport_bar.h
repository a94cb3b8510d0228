#pragma once

#include "ui/document/player.h"

#include <QFrame>

namespace attnlab {

/// Play, step and speed controls around the timeline.
class TransportBar : public QFrame {
public:
    TransportBar(Player& player, const std::function<void(int direction)>& advance);
};

} // namespace attnlab
