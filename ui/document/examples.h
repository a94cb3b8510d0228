#pragma once

#include "core/scene/scene.h"

namespace attnlab {

constexpr const char* firstExample = "black-cat";

/// The stems of the bundled scene files, with the first example first.
std::vector<std::string> exampleNames();
/// Refuses an unknown name, listing the examples.
Scene exampleScene(const std::string& name);
/// What New starts from: one query and three keys in the plane.
Scene newScene();

} // namespace attnlab
