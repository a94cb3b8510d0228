#pragma once

#include "core/scene/scene_model.h"

namespace attnlab {

struct WorksheetTable {
    std::string caption;
    std::string symbol; ///< TeX; may be empty
    std::vector<std::string> rowLabels;
    std::vector<std::string> colLabels;
    std::vector<std::vector<std::string>> cells;
};

/// One stage of the step.
struct WorksheetTask {
    std::string stage;
    std::string sentence;
    std::vector<std::string> formulas; ///< TeX
    std::vector<WorksheetTable> tables;
    bool blank = false;               ///< the student fills the tables in
    std::vector<std::string> working; ///< TeX: each number with its operands, for the answer key
};

struct Worksheet {
    std::string title;
    std::vector<WorksheetTable> given;
    std::vector<WorksheetTask> tasks;
};

/// The stages of a step that can be left blank.
std::vector<std::string> workableStages(const Step& step);

/// One step, from its scores to its sum or its last blank. `step` is as for exerciseStep. With no `blanks`, every stage
/// up to the sum is blank. The backward pass goes from its loss to its last blank, and by default to its end; an
/// unknown stage is refused.
Worksheet makeWorksheet(const Trace& trace, int step, const std::vector<std::string>& blanks);

constexpr int mostExercises = 500;
constexpr int mostExerciseKeys = 8;
constexpr int mostExerciseWidth = 8;

/// Scenes of one query and three keys in small integers, all different, whose scores are distinct and whose weights
/// are none of them negligible. The same seed gives the same scenes, and a larger count only adds to them.
std::vector<Scene> seededExercises(ScoreKind score, std::uint64_t seed, int count);

/// The same for copies of a scene: its words, sizes, parameters and masks stay, and its tables are redrawn. Each has
/// the `step`, which is as for exerciseStep.
std::vector<Scene> variedExercises(const Scene& scene, std::uint64_t seed, int count, int step = 0);

/// The index in the first walk of the step with this number, or for 0 the backward pass if there is one, and
/// otherwise the first that scores three visible keys, or as many as any does.
/// Refuses a step that is too large to work by hand.
int exerciseStep(const Trace& trace, int number);

} // namespace attnlab
