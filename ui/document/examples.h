#pragma once

#include "core/lesson/lesson.h"

#include <QString>

namespace attnlab {

constexpr const char* firstExample = "black-cat";

/// The stems of the bundled scene files, with the first example first.
std::vector<std::string> exampleNames();
/// Refuses an unknown name, listing the examples.
Scene exampleScene(const std::string& name);
/// What New starts from: one query and three keys in the plane.
Scene newScene();

/// The stems of the bundled lesson files, in the order in which they are taught.
std::vector<std::string> lessonNames();
/// Refuses an unknown name, listing the lessons.
Lesson bundledLesson(const std::string& name);
/// A lesson that may refer to the examples, with its views checked too.
Lesson lessonFromText(std::string_view json);
/// Whether a file holds a lesson rather than a scene. Both name the file when they refuse it.
bool isLessonFile(const QString& path);
Lesson readLesson(const QString& path);

} // namespace attnlab
