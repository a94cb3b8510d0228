#pragma once

#include <string>

// What the commands ask of the system that starts them.

namespace attnlab {

/// Text goes in and out as UTF-8 until the program ends.
void prepareTerminal();

/// Prints to standard error or, where the program was started with none, shows a message.
void reportFailure(const std::string& message);

/// Call one of these before Qt starts. The first refuses where no window can be shown.
void prepareForWindow();
void prepareForDrawing();

} // namespace attnlab
