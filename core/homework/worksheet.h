#pragma once

#include "core/lesson/lesson.h"

namespace attnlab {

struct WorksheetTable {
    std::string caption;
    std::string symbol; ///< TeX; may be empty
    std::vector<std::string> rowLabels;
    std::vector<std::string> colLabels;
    std::vector<std::vector<std::string>> cells;

    std::string block;           ///< its id
    std::string part;            ///< "scores", "weights", "weighted" or "context" if it is that, and otherwise empty
    std::vector<double> numbers; ///< of its cells, row by row
    double slack = 0;            ///< a bound on their error, if every line before was rounded to two decimals
};

/// One stage of the step.
struct WorksheetTask {
    std::string stage;
    std::string sentence;
    std::string conventions;           ///< may be empty
    std::vector<std::string> formulas; ///< TeX
    std::vector<WorksheetTable> tables;
    bool blank = false;               ///< the student fills the tables in
    std::vector<std::string> working; ///< TeX: each number with its operands, for the answer key
};

struct Worksheet {
    std::string title;
    std::vector<WorksheetTable> given;
    std::vector<WorksheetTask> tasks;
    int site = 0;
    int row = -1; ///< the query that it scores with, if it does
};

/// The stages of a step that can be left blank.
std::vector<std::string> workableStages(const Step& step);
/// The index of the stage that gives the context, or the end of the backward pass.
int lastUsualBlank(const Step& step);

/// One step, from its scores or its loss to its sum or its last blank. `step` is as for exerciseStep. With no `blanks`,
/// every stage up to lastUsualBlank is blank. An unknown stage is refused.
Worksheet makeWorksheet(const Trace& trace, int step, const std::vector<std::string>& blanks);

/// The stages of a page's range that lie in its last step, all blank. A step in tiles is worked whole.
Worksheet makeWorksheet(const Trace& trace, const Page& page);

constexpr int mostExercises = 500;
constexpr int mostExerciseKeys = 8;
constexpr int mostExerciseWidth = 8;

/// An id on each line. Refuses a repeated one, none, or too many.
std::vector<std::string> parseStudents(std::string_view text);

/// Scenes of one query and three keys in small integers, all different, whose scores are distinct and whose weights
/// are none of them negligible, and on which each known mistake shows. The same seed gives the same scenes, and a
/// larger count only adds to them. With `students`, there is one for each, which depends only on their id and the seed.
std::vector<Scene> seededExercises(ScoreKind score, std::uint64_t seed, int count,
                                   const std::vector<std::string>& students = {});

/// The same for copies of a scene: its words, sizes, parameters and masks stay, and its tables are redrawn. Each has
/// the `step`, which is as for exerciseStep.
std::vector<Scene> variedExercises(const Scene& scene, std::uint64_t seed, int count, int step = 0,
                                   const std::vector<std::string>& students = {});

/// The same for a page's scene. Each has the page's range of stages.
std::vector<Scene> variedExercises(const Page& page, std::uint64_t seed, int count,
                                   const std::vector<std::string>& students);

/// The index in the first walk of the step with this number, or for 0 the backward pass if there is one, and
/// otherwise the first that scores three visible keys, or as many as any does.
/// Refuses a step that is too large to work by hand.
int exerciseStep(const Trace& trace, int number);

} // namespace attnlab
