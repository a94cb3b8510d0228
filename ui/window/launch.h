#pragma once

#include "core/lesson/lesson.h"

namespace attnlab {

/// A page stands for a scene with a playhead, as a picture carries it.
using FirstContent = std::variant<Scene, Page, Lesson>;

/// Shows the window until it is closed. `path` is the content's file, if it has one.
void runWindow(FirstContent content, const std::string& path);

/// Runs `work`, which may draw figures, on Qt's offscreen platform.
void withoutDisplay(const std::function<void()>& work);

} // namespace attnlab
