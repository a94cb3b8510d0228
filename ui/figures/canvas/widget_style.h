#pragma once

#include "ui/figures/canvas/style.h"

class QWidget;

// Where widgets find their drawing style. For the window's thread only; figures are given theirs.

namespace attnlab {

/// The windows' Theme is this property of the application.
constexpr const char* themeProperty = "theme";
/// The text floor of a widget is this property of its nearest ancestor that has it.
constexpr const char* textFloorProperty = "textFloor";

DrawingStyle windowStyle();
DrawingStyle styleOf(const QWidget& widget);

} // namespace attnlab
