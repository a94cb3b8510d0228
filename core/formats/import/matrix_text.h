#pragma once

#include "core/base/matrix.h"
#include "core/scene/scene.h"

#include <string>

namespace attnlab {

enum class Notation { Latex, Markdown, NumPy };
/// In the order of Notation.
inline const std::vector<std::string> notationNames{"LaTeX", "Markdown", "NumPy"};

/// Either list of labels may be empty.
struct LabelledMatrix {
    Matrix numbers;
    std::vector<std::string> rows;
    std::vector<std::string> cols;
};

/// For pasting into a document or a program. NumPy gets every digit and no labels; the others get `decimals`.
std::string matrixText(const LabelledMatrix& matrix, Notation notation, int decimals);

/// With its labels, at full precision. With `blanks`, a cell that is not finite is empty.
std::string matrixCsv(const LabelledMatrix& matrix, bool blanks);

/// Numbers as people copy them: any one matrix that can be imported, if its numbers are finite.
/// A title and a header above the numbers are skipped, and a first column of words becomes the labels.
/// Refuses anything else, naming the row and the column.
Table parseNumberBlock(std::string_view text);

/// Tab-separated, with full precision, for a spreadsheet or for parseNumberBlock.
std::string numberBlockText(const Matrix& numbers);

} // namespace attnlab
