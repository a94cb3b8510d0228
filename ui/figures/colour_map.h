#pragma once

#include <QColor>

#include <string>
#include <vector>

namespace attnlab {

enum class ColourMap { Cividis, Viridis, Grey };
/// In the order of ColourMap.
const std::vector<std::string>& colourMapNames();

constexpr QColor noColour(0, 0, 0, 0);

/// From `a` at 0 to `b` at 1.
QColor mixed(const QColor& a, const QColor& b, double amount);
/// Black or white, whichever reads better on the background: at least 4.5 to 1.
QColor inkOn(const QColor& background);

} // namespace attnlab
