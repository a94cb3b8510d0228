#pragma once

#include "core/trace/sheet.h"

#include <array>

namespace attnlab {

using Point = std::array<double, 2>;

/// A sheet's vectors laid in a plane: as they are up to two dimensions, projected above that.
struct Plane {
    int dimensions = 0;
    std::optional<Point> query; ///< absent if it is not as wide as the keys
    std::vector<Point> keys;
    std::vector<Point> values; ///< the keys again unless separate; none if they are not as wide as the keys
    std::optional<Point> context;
    // With rotary positions, before the turn:
    std::optional<Point> plainQuery;
    std::vector<Point> plainKeys;
    // In the backward pass:
    std::vector<Point> queryGradient;
    std::vector<Point> keyGradients;
    std::vector<Point> hull; ///< of the visible values

    /// Between the query and the key in focus, in all dimensions. There is no angle to a zero vector.
    double queryLength = 0;
    double keyLength = 0;
    std::optional<double> cosine;
};

/// Projects onto the two directions that keep most of the keys' squared length or, with rotary positions, onto the
/// pair of columns that turns fastest.
Plane planeOf(const Sheet& sheet, const Panel& panel);

} // namespace attnlab
