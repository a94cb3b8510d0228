#pragma once

#include "ui/document/player.h"
#include "ui/figures/slide/figure_kinds.h"

#include <QWidget>

namespace attnlab {

QWidget* stageView(Player& player);
/// A figure beside the stage. Its arrows can be dragged, and its small heatmaps and numbers chosen.
QWidget* sideFigureView(Player& player, const FigureKind& kind);
/// A click goes to a stage; a drag scrubs through the animations.
QWidget* timelineView(Player& player);
/// Every table, parameter, size and setting of the scene, as its layout declares them.
QWidget* inputsPanel(Player& player);
/// One of the scene's tables or parameters. A large one shows a part at a time.
QWidget* inputGrid(Player& player, const InputSpec& spec);

/// Blocks or unblocks one cell of the shown site.
void toggleBlockedCell(Player& player, SiteCell cell);

} // namespace attnlab
