#pragma once

#include "core/homework/worksheet.h"
#include "ui/export/build.h"
#include "ui/figures/slide/worksheet_pages.h"

namespace attnlab {

struct WorksheetRequest {
    std::optional<Scene> scene;   ///< without one or a lesson, the numbers are seeded small integers
    std::optional<Lesson> lesson; ///< its quizzes, and the first of its scenes that can be worked by hand
    std::string score = "dot";    ///< for seeded numbers
    Watched<int> step;            ///< as the user counts it; for 0, see exerciseStep
    Watched<std::vector<std::string>> blanks;
    int variants = 1; ///< above 1, a scene's tables are redrawn too
    Watched<std::uint64_t> seed = std::uint64_t{1};
    std::vector<std::string> students; ///< in place of `variants`, one for each
    Watched<bool> worked;              ///< the key works every variant in full, however many there are
};

/// What every kind of file is made from.
struct Homework {
    QString title;
    std::vector<PaperQuiz> quizzes;
    std::vector<std::string> names; ///< of the variants: their numbers, or the students' ids
    // For each variant, or empty if there are only quizzes:
    std::vector<Scene> scenes;
    std::vector<Worksheet> worksheets;
    std::vector<std::vector<Blank>> blanks; ///< which point into those
    std::optional<Step> step;               ///< whose blanks can be chosen, if there is one
};
/// Of the first `most` variants.
Work<Homework> homeworkOf(WorksheetRequest request, Environment environment, int most = mostExercises);

struct WorksheetPages {
    std::vector<Picture> exercises;
    std::vector<Picture> answers;
    std::vector<Picture> marking; ///< one table of every variant's answers, if there are several
    std::optional<Step> step;     ///< that is worked by hand, if one is
};

/// Of the first `most` variants.
Work<WorksheetPages> worksheetPages(WorksheetRequest request, Environment environment, int most = mostExercises);
/// The suffix picks PDF, Moodle XML, QTI for Canvas (zip), CSV or JSON. In a PDF, the answers follow the exercises,
/// unless they have a `keyPath`; that file starts with the table for marking.
/// Nothing is written yet.
Work<std::vector<NamedBytes>> exportWorksheets(WorksheetRequest request, Environment environment, QString path,
                                               QString keyPath);

} // namespace attnlab
