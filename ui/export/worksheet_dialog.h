#pragma once

#include "ui/document/player.h"

class QWidget;

namespace attnlab {

/// Sets up a worksheet beside a preview, and saves it. True if it was saved.
bool askForWorksheet(QWidget* parent, const Player& player);

} // namespace attnlab
