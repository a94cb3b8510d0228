#include "core/homework/verdict.h"

#include "core/base/names.h"
#include "core/base/number_text.h"

namespace attnlab {
namespace {

/// What the student's numbers may be meant as.
struct Reading {
    Role role = Role::Plain; ///< Plain for the scene's result
    std::string name;
    Matrix right;
    int firstRow = 0;
};

/// Their numbers for one site.
struct Judge {
    const Matrix& theirs;
    const Trace& trace;
    int site;
    // Numbers with two decimals were worked by hand, and carry their rounding along.
    bool byHand = std::ranges::all_of(theirs.values(), [](double value) { return shownExactly(value, 2); });
    double tolerance = byHand ? 0.0201 : 0.002;

    /// The places, row by row, at which their numbers are not these.
    std::vector<int> wrongCells(const Reading& reading, const Matrix& expected) const
    {
        std::vector<int> wrong;
        for (int i = 0; i < sizeOf(theirs.values()); ++i) {
            const int row = reading.firstRow + i / theirs.cols();
            const int col = i % theirs.cols();
            const double value = expected(row, col);
            const double given = theirs.values()[i];
            const bool hidden = reading.role == Role::Score && trace.sites[site].numbers.blocked(row, col);
            const bool agrees = std::isnan(value) ? !std::isfinite(given)
                                                  : std::abs(given - value) <= tolerance + 1e-4 * std::abs(value);
            if (!hidden && !agrees)
                wrong.push_back(i);
        }
        return wrong;
    }

    Verdict firstWrongCell(const Reading& reading) const
    {
        const int place = wrongCells(reading, reading.right)[0];
        const int row = reading.firstRow + place / theirs.cols();
        const int col = place % theirs.cols();
        const double given = theirs.values()[place];
        Verdict verdict;
        verdict.sentence =
            say("Read as {numbers}, the first difference is in row {row}, column {column}: you have "
                "{yours}, and it is {ours}.",
                reading.name, place / theirs.cols() + 1, col + 1,
                std::isfinite(given) ? numberText(given, 3) : say("no number"), numberText(reading.right(row, col), 3));
        if (reading.role == Role::Plain) {
            const Sheet sheet = trace.sheet({.step = sizeOf(trace.walks[0].steps) - 1});
            for (const Block& block : sheet.blocks)
                if (block.numbers == reading.right)
                    verdict.arithmetic = sheet.explain({block.id, row, col});
        } else if (const auto sheet = sheetOfRow(trace, site, row, reading.role == Role::Context ? -1 : col)) {
            const Panel& panel = sheet->panels.back();
            verdict.arithmetic = sheet->explain(
                reading.role == Role::Context ? Cell{panel.context, 0, col}
                                              : Cell{reading.role == Role::Score ? panel.scores : panel.weights, col});
        }
        return verdict;
    }
};

std::vector<Reading> readingsOf(const Matrix& theirs, const Trace& trace, int site, int row)
{
    const SiteNumbers& numbers = trace.sites[site].numbers;
    const DerivedRows derived = numbers.derived(0, numbers.rows());
    std::vector<Reading> readings{{Role::Weight, say("the weights"), numbers.weights()},
                                  {Role::Context, say("the contexts"), derived.contexts},
                                  {Role::Plain, say("the result"), trace.result.value_or(Matrix())},
                                  {Role::Score, say("the scores"), derived.scores}};
    std::erase_if(readings, [](const Reading& reading) { return reading.right.empty(); });
    const std::vector<std::string> shapes = collect(readings, [](const Reading& reading) {
        return fmt::format("{} {} × {}", reading.name, reading.right.rows(), reading.right.cols());
    });
    std::erase_if(readings, [&](const Reading& reading) {
        return reading.right.cols() != theirs.cols() || (theirs.rows() != 1 && theirs.rows() != reading.right.rows());
    });
    if (readings.empty())
        refuse("Your numbers are {rows} × {columns}, which fits none of these: {shapes}.", theirs.rows(), theirs.cols(),
               listed(shapes));
    for (Reading& reading : readings)
        reading.firstRow = theirs.rows() == 1 ? std::clamp(row, 0, reading.right.rows() - 1) : 0;
    return readings;
}

} // namespace

Verdict verdictOn(const Matrix& theirs, const Scene& scene, const Trace& trace, int site, int row)
{
    const std::vector<Reading> readings = readingsOf(theirs, trace, site, row);
    const Judge judge{theirs, trace, site};
    for (const Reading& reading : readings)
        if (judge.wrongCells(reading, reading.right).empty())
            return {.equal = true, .sentence = say("Right: these are {numbers}.", reading.name)};
    const std::optional<AttentionProblem> problem = problemOf(scene, trace, site);
    for (const Mistake mistake : knownMistakes()) {
        const std::optional<Solution> wrong = problem ? solved(*problem, mistake) : std::nullopt;
        for (const Reading& reading : readings)
            if (wrong &&
                (reading.role != Role::Plain || scene.model != "transformer")) { // a block's result has more in it
                const Matrix& expected = reading.role == Role::Plain     ? wrong->result
                                         : reading.role == Role::Weight  ? wrong->weights[site]
                                         : reading.role == Role::Context ? wrong->contexts[site]
                                                                         : wrong->scores[site];
                if (expected.cols() == theirs.cols() && expected.rows() == reading.right.rows() &&
                    judge.wrongCells(reading, expected).empty())
                    return {.mistake = mistake, .sentence = termOf(mistake).label()};
            }
    }
    return judge.firstWrongCell(std::ranges::min(
        readings, {}, [&](const Reading& reading) { return judge.wrongCells(reading, reading.right).size(); }));
}

} // namespace attnlab
