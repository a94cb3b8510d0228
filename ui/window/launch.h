#pragma once

#include "core/lesson/lesson.h"

#include <QApplication>

namespace attnlab {

/// A page stands for a scene with a playhead, as a picture carries it.
using FirstContent = std::variant<Scene, Page, Lesson>;

std::unique_ptr<QApplication> startQt();

/// Shows the window until it is closed. `path` is the content's file, if it has one. A link or another file is opened
/// `over` it.
void runWindow(FirstContent content, const std::string& path, const std::string& over = {});

} // namespace attnlab
