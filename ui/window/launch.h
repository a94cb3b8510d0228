#pragma once

#include "core/scene/scene.h"

namespace attnlab {

/// Shows the window until it is closed. `path` is the scene's file, if it has one.
void runWindow(Scene scene, const std::string& path);

/// Runs `work`, which may draw figures, on Qt's offscreen platform.
void withoutDisplay(const std::function<void()>& work);

} // namespace attnlab
