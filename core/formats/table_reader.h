#pragma once

#include "core/formats/weight_file.h"

namespace attnlab {

/// Delimited text, with or without a title, a header and row labels. Refusals name the line.
WeightFile parseTable(std::string_view text, const ReadOptions& options);

} // namespace attnlab
