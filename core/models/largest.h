#pragma once

#include <span>
#include <vector>

namespace attnlab {

/// The indices of the `count` largest values, largest first, and the lower index first among equals.
/// No value may be NaN.
std::vector<int> indicesOfLargest(std::span<const float> values, int count);

} // namespace attnlab
