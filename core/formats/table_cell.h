#pragma once

#include <optional>
#include <string_view>

namespace attnlab {

/// A number as tools write one: "1e-3", "−0.5", "25 %", "-inf" and, with `decimalComma`, "0,5". A marker of a
/// missing number, such as "NA", "#N/A" or an empty cell, is NaN. Anything else is no number.
std::optional<double> cellNumber(std::string_view cell, bool decimalComma);

} // namespace attnlab
