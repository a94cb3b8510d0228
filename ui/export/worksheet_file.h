#pragma once

#include "core/lesson/worksheet.h"
#include "ui/export/build.h"

namespace attnlab {

struct WorksheetRequest {
    std::optional<Scene> scene;   ///< without one or a lesson, the numbers are seeded small integers
    std::optional<Lesson> lesson; ///< its quizzes, and the first of its scenes that can be worked by hand
    std::string score = "dot";    ///< for seeded numbers
    Watched<int> step;            ///< as the user counts it; for 0, see exerciseStep
    Watched<std::vector<std::string>> blanks;
    int variants = 1; ///< above 1, a scene's tables are redrawn too
    Watched<std::uint64_t> seed = std::uint64_t{1};
};

struct WorksheetPages {
    std::vector<Picture> exercises;
    std::vector<Picture> answers;
    std::vector<Picture> marking; ///< one table of every variant's answers, if there are several
    std::optional<Step> step;     ///< that is worked by hand, if one is
};

/// Of the first `most` variants.
Work<WorksheetPages> worksheetPages(WorksheetRequest request, Environment environment, int most = mostExercises);
/// The answers follow the exercises, unless they have a `keyPath`; that file starts with the table for marking.
/// Nothing is written yet.
Work<std::vector<NamedBytes>> exportWorksheets(WorksheetRequest request, Environment environment, QString path,
                                               QString keyPath);

} // namespace attnlab
