#pragma once

#include "core/lesson/lesson_file.h"

namespace attnlab {

constexpr const char* firstExample = "black-cat";

/// The stems of the bundled scene files, with the first example first.
std::vector<std::string> exampleNames();
/// Refuses an unknown name, listing the examples.
Scene exampleScene(const std::string& name);
/// What New offers: each kind of scene, under its title.
std::vector<Scene> newScenes();
/// The first of them.
Scene newScene();

/// The stems of the bundled lesson files, in the order in which they are taught.
std::vector<std::string> lessonNames();
/// Refuses an unknown name, listing the lessons.
Lesson bundledLesson(const std::string& name);
/// A lesson that may refer to the examples, with its views checked too.
Lesson lessonFromText(std::string_view json);
SceneOrLesson sceneOrLessonFromText(std::string_view json);

} // namespace attnlab
