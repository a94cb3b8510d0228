#pragma once

#include "core/lesson/lesson.h"
#include "ui/document/document.h"

#include <QApplication>

namespace attnlab {

/// A page stands for a scene with a playhead, as a picture carries it.
using FirstContent = std::variant<Scene, Page, Lesson>;

std::unique_ptr<QApplication> startQt();

/// Shows the window until it is closed. A link or another file is opened `over` the content.
void runWindow(FirstContent content, const OwnFile& file, const std::string& over = {});

} // namespace attnlab
