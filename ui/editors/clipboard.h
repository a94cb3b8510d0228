#pragma once

#include "ui/document/player.h"

namespace attnlab {

/// Writes the clipboard's block over the selected number and those after it. With no selection it asks which
/// input the block replaces, in a menu over `parent`.
void pasteNumbers(Player& player, QWidget* parent);
/// Replaces one input with the clipboard's block.
void pasteOver(Document& document, const std::string& key);
/// Copies all the numbers of the selected number's block.
void copyNumbers(const Player& player);

} // namespace attnlab
