#pragma once

#include "ui/document/player.h"

class QMenu;

namespace attnlab {

class HeatmapView;

/// Such as "softmax, T = 1".
QString normalizerSummary(const Normalizer& normalizer);

/// To the next of 1, 2, 5, 10, … upwards or downwards.
void stepTemperature(Document& document, int direction);

/// Each fills its menu anew whenever it opens.
void setUpNormalizerMenu(QMenu& menu, Document& document);
void setUpMaskMenu(QMenu& menu, Document& document, HeatmapView* heatmap = nullptr);
void setUpHeadMenu(QMenu& menu, Player& player);

} // namespace attnlab
