#pragma once

#include "core/formats/weight_file.h"

namespace attnlab {

/// Whether the first line is "id ||| target ||| score ||| source ||| sizes".
bool isAlignmentText(std::string_view text);

/// Nematus's and OpenNMT's text: for each sentence such a line, then a row of weights for each target word.
WeightFile parseAlignments(std::string_view text);

} // namespace attnlab
