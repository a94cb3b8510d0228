#pragma once

#include "core/scene/scene.h"

namespace attnlab {

/// Numbers as people copy them: cells from a spreadsheet, a NumPy or PyTorch print-out, or plain rows.
/// A title and a header above the numbers are skipped, and a first column of words becomes the labels.
/// Refuses anything else, naming the row and the column.
Table parseNumberBlock(std::string_view text);

/// Tab-separated, with full precision, for a spreadsheet or for parseNumberBlock.
std::string numberBlockText(const Matrix& numbers);

} // namespace attnlab
