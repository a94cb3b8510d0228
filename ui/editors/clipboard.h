#pragma once

#include "core/formats/import/matrix_text.h"
#include "ui/document/player.h"

namespace attnlab {

/// Writes the pasted block over the selected number and those after it. With no selection it asks which
/// input the block replaces, in a menu over `parent`. `openText` is called if the text is rather a scene or weights.
void pasteNumbers(Player& player, QWidget* parent, const std::string& text, const std::function<void()>& openText);
/// Replaces one input with the clipboard's block.
void pasteOver(Document& document, const std::string& key);
/// Copies all the numbers of the selected number's block.
void copyNumbers(const Player& player);

/// The matrix of the selected number, or with no selection the heatmap's. Refuses if there is neither.
LabelledMatrix chosenMatrix(const Player& player);

} // namespace attnlab
