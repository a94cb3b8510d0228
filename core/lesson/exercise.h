#pragma once

#include "core/scene/scene_model.h"

namespace attnlab {

constexpr int mostExercises = 500;
constexpr int mostExerciseKeys = 8;
constexpr int mostExerciseWidth = 8;

/// Scenes of one query and three keys in small integers, all different, whose scores are distinct and whose weights
/// are none of them negligible. The same seed gives the same scenes, and a larger count only adds to them.
std::vector<Scene> seededExercises(const std::string& score, std::uint64_t seed, int count);

/// The same for copies of a scene: its words, sizes, parameters and masks stay, and its tables are redrawn.
std::vector<Scene> variedExercises(const Scene& scene, std::uint64_t seed, int count);

/// The index in the first walk of the step with this number, or for 0 the first that scores.
/// Refuses a step that is too large to work by hand.
int exerciseStep(const Trace& trace, int number);

} // namespace attnlab
