#pragma once

#include "core/lesson/lesson.h"

namespace attnlab {

constexpr int lessonFormatVersion = 1;
constexpr int mostLessonPages = 500;

/// The text of the scene file that a lesson calls by this name. Refuses an unknown one.
using ExampleTexts = std::function<std::string(const std::string& name)>;

/// A whole, checked lesson, or an Error that names the place and the cause. No model is loaded.
Lesson parseLesson(std::string_view json, const ExampleTexts& examples = {});

using SceneOrLesson = std::variant<Scene, Lesson>;
/// Whichever the text holds.
SceneOrLesson parseSceneOrLesson(std::string_view json, const ExampleTexts& examples = {});

/// The text of a lesson file, with every scene written out. parseLesson gives the same lesson back.
std::string lessonText(const Lesson& lesson);

} // namespace attnlab
