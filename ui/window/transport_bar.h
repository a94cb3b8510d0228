#pragma once

#include "ui/document/player.h"

#include <QFrame>

namespace attnlab {

/// Play, step and speed controls around the timeline.
class TransportBar : public QFrame {
public:
    explicit TransportBar(Player& player);
};

} // namespace attnlab
