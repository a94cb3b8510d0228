#pragma once

#include "core/base/matrix.h"

#include <string>

namespace attnlab {

enum class Notation { Latex, Markdown, NumPy };
/// In the order of Notation.
const std::vector<std::string>& notationNames();

/// Either list of labels may be empty.
struct LabelledMatrix {
    Matrix numbers;
    std::vector<std::string> rows;
    std::vector<std::string> cols;
};

/// For pasting into a document or a program. NumPy gets every digit and no labels; the others get `decimals`.
std::string matrixText(const LabelledMatrix& matrix, Notation notation, int decimals);

} // namespace attnlab
