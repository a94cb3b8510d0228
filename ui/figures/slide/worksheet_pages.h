#pragma once

#include "core/homework/blanks.h"
#include "ui/figures/diagrams/experiment_figure.h"
#include "ui/figures/slide/slide.h"
#include "ui/figures/text/typesetter.h"

namespace attnlab {

/// `label` is such as "Variant 3". A long sheet takes more than one page.
std::vector<Picture> answerPages(const DrawingStyle& style, const Worksheet& worksheet, const QString& label);
/// One table, with a row for each variant and the result of each blank stage. The headings give tolerances.
std::vector<Picture> markingPages(const DrawingStyle& style, const std::vector<Worksheet>& variants,
                                  const std::vector<std::vector<Blank>>& blanks, const std::vector<std::string>& names);

/// A lesson's quiz, before and after its answer.
struct PaperQuiz {
    Slide asked;
    Slide answered;
    MomentPtr moment;                               ///< at which it is asked
    std::shared_ptr<const ExperimentResult> result; ///< in place of that
    int page = 0;                                   ///< of the lesson
    double within = 0;                              ///< how far a typed number may be off
};
/// What one student gets: the exercise, if there is one, and then the quizzes.
std::vector<Picture> exercisePages(const DrawingStyle& style, const QString& title, const Worksheet* worksheet,
                                   const std::vector<PaperQuiz>& quizzes, const QString& label);
/// Without quizzes there are no pages.
std::vector<Picture> quizAnswerPages(const DrawingStyle& style, const QString& title,
                                     const std::vector<PaperQuiz>& quizzes);

} // namespace attnlab
