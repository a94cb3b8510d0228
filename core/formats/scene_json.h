#pragma once

#include "core/formats/json_node.h"

// A scene as a JSON value, whether it is a file of its own or part of a lesson.

namespace attnlab {

Scene sceneFromJson(const Json& json);
Json sceneJson(const Scene& scene);

} // namespace attnlab
