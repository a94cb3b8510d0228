#pragma once

#include "core/formats/matrix_text.h"
#include "ui/document/player.h"

namespace attnlab {

/// The matrix of the selected number, or with no selection the heatmap's. Refuses if there is neither.
LabelledMatrix chosenMatrix(const Player& player);

} // namespace attnlab
