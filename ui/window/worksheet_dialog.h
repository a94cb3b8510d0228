#pragma once

#include "ui/document/player.h"

class QWidget;

namespace attnlab {

/// Sets up a worksheet beside a preview, and saves it.
void askForWorksheet(QWidget* parent, const Player& player, const std::function<void()>& saved);

} // namespace attnlab
