#pragma once

#include <QColor>

#include <string>
#include <vector>

namespace attnlab {

enum class ColourMap { Cividis, Viridis, Grey };
/// In the order of ColourMap.
const std::vector<std::string>& colourMapNames();

/// On a fixed scale from 0 to 1.
QColor weightColour(ColourMap map, double weight);
/// On a diverging scale from −1 to 1.
QColor scoreColour(double fraction);

} // namespace attnlab
