#pragma once

#include "ui/window/panes/panes.h"

namespace attnlab {

/// Fills a menu with the goals that fit what is on screen, and adds the keys for it and for a step of descent.
void addGoalCommands(Panes& panes, QMenu& menu);
/// The loss, the rate and what is frozen. Hidden unless the scene has a goal.
QWidget* goalBar(Document& document);

} // namespace attnlab
