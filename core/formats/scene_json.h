#pragma once

#include "core/formats/json_node.h"

namespace attnlab {

/// A scene as a JSON value, whether it is a file of its own or part of a lesson.
Scene sceneFromJson(const Json& json);
Json sceneJson(const Scene& scene);

/// The "parts" of an imported scene.
ImportedWeights readSceneParts(const JsonNode& parts, OwnKeys& own);
Json scenePartsJson(const ImportedWeights& weights, const OwnKeys& own);

} // namespace attnlab
