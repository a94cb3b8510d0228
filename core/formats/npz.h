#pragma once

#include "core/formats/weight_file.h"

namespace attnlab {

/// One array of a NumPy archive: the one named, or else the likeliest. Arrays of words that fit become its labels.
WeightFile parseNpz(std::string_view bytes, const std::string& array);

} // namespace attnlab
