#include "core/base/names.h"
#include "core/base/random.h"
#include "core/base/split.h"
#include "core/homework/mistakes.h"
#include "core/homework/worksheet.h"
#include "core/kernels/algebra.h"
#include "core/scene/edits.h"
#include "core/trace/score_text.h"

namespace attnlab {
namespace {

constexpr int mostDraws = 400;

/// No row is all zeros.
Matrix smallIntegers(Random& random, int rows, int cols, int least, int most)
{
    Matrix numbers(rows, cols);
    for (int row = 0; row < rows && cols > 0; ++row)
        while (largestMagnitude(std::as_const(numbers).row(row)) == 0)
            for (int col = 0; col < cols; ++col)
                numbers(row, col) = least + random.below(most - least + 1);
    return numbers;
}

/// Vectors in the plane whose lengths are whole numbers.
Matrix wholeLengths(Random& random, int rows)
{
    const Matrix choices{{3, 4}, {4, 3}, {3, 4}, {4, 3}, {2, 0}, {0, 1}, {0, 3}, {1, 0}};
    Matrix numbers(rows, 2);
    for (int row = 0; row < rows; ++row)
        for (int col = 0, pick = random.below(choices.rows()); col < 2; ++col)
            numbers(row, col) = choices(pick, col) * (random.below(3) == 0 ? -1 : 1) + 0.0;
    return numbers;
}

int visibleKeys(const Trace& trace, const Step& step)
{
    if (step.siteCount == 0 || step.row < 0)
        return 0;
    return trace.sites[step.firstSite].numbers.visibleKeys(step.row);
}

/// The step that every variant is to work.
struct WantedStep {
    int number = 0;                         ///< 0 if none was asked for
    std::function<Step(const Trace&)> find; ///< refuses a trace that lacks it
};

WantedStep numberedStep(int number)
{
    return {number, [=](const Trace& trace) { return trace.walks[0].steps[exerciseStep(trace, number)]; }};
}

/// The last of a page's range, which must lie where it does with the page's own numbers.
WantedStep stepOfPage(const Page& page)
{
    const Trace own = evaluate(page.scene);
    const int walk = page.walkIn(own);
    const auto range = page.range(own.walks[walk]);
    const int index = page.end(own.walks[walk]).step;
    const int number = own.walks[walk].steps.at(index).number;
    return {number, [=, &page](const Trace& trace) {
                if (trace.sites.empty() || page.range(trace.walks[walk]) != range)
                    refuse("there is no step {step} with scores to work out", number);
                return trace.walks[walk].steps.at(index);
            }};
}

enum class Suitability { None, Workable, Uneven, Pleasant, Telling };

/// Those that move a weight or a context by several times any tolerance.
std::set<Mistake> plainMistakes(const Scene& scene, const Trace& trace, const Step& step)
{
    const std::optional<AttentionProblem> problem =
        step.row >= 0 ? problemOf(scene, trace, step.firstSite) : std::nullopt;
    const std::optional<Solution> right = problem ? solved(*problem) : std::nullopt;
    std::set<Mistake> plain;
    for (const Mistake mistake : knownMistakes()) {
        const std::optional<Solution> wrong = problem ? solved(*problem, mistake) : std::nullopt;
        for (const auto& [part, least] : {std::pair(&Solution::weights, 0.06), std::pair(&Solution::contexts, 0.2)})
            if (right && wrong &&
                !std::ranges::equal(((*right).*part)[step.firstSite].row(step.row),
                                    ((*wrong).*part)[step.firstSite].row(step.row),
                                    [gap = least](double a, double b) { return !(std::abs(a - b) > gap); }))
                plain.insert(mistake);
    }
    return plain;
}

/// A row is uneven if its visible scores differ and no key takes nearly all the weight. It is pleasant if no two of
/// them are close, none goes too large through exp, and no visible weight rounds to nothing. Tiles must rescale.
Suitability rowSuitability(const SiteNumbers& numbers, int row)
{
    if (const std::vector<TileResult> tiles = numbers.tiles ? numbers.tiles(row) : std::vector<TileResult>();
        tiles.size() > 1 && tiles.front().largest == tiles.back().largest)
        return Suitability::Workable;
    const Matrix all = numbers.derived(row, 1).scores;
    std::vector<double> scores;
    std::vector<double> weights;
    for (int key = 0; key < numbers.cols(); ++key)
        if (!numbers.blocked(row, key)) {
            scores.push_back(all(0, key));
            weights.push_back(numbers.weight(row, key));
        }
    std::ranges::sort(scores);
    const auto close = [](double lower, double higher) { return higher - lower < 0.1; };
    if (scores.empty() || ((numbers.forEachState || largestMagnitude(std::span<const double>(scores)) <= 5) &&
                           (numbers.sparse || std::ranges::min(weights) >= 0.02) &&
                           std::ranges::adjacent_find(scores, close) == scores.end()))
        return Suitability::Pleasant;
    return close(scores.front(), scores.back()) || std::ranges::max(weights) > 0.96 ? Suitability::Workable
                                                                                    : Suitability::Uneven;
}

/// That of the step's row, or the least of all rows if it works on the whole matrix. A pleasant scene is telling if the
/// `wanted` mistakes are plain too; those that are go into `found`.
Suitability suitabilityOf(const Scene& scene, const WantedStep& asked, const std::set<Mistake>& wanted,
                          std::set<Mistake>& found)
{
    Trace trace;
    Step step;
    if (!refusalOf([&] { step = asked.find(trace = evaluate(scene)); }).empty())
        return Suitability::None; // such as a goal that these numbers cannot reach, or a decoder that stops early
    const SiteNumbers& numbers = trace.sites[step.firstSite].numbers;
    Suitability least = Suitability::Pleasant;
    for (int row = 0; row < numbers.rows(); ++row)
        if (step.row < 0 || row == step.row)
            least = std::min(least, rowSuitability(numbers, row));
    if (least < Suitability::Pleasant)
        return least;
    found = plainMistakes(scene, trace, step);
    return std::ranges::includes(found, wanted) ? Suitability::Telling : Suitability::Pleasant;
}

/// The mistakes that such scenes can show, judged from the same few draws for every seed.
std::set<Mistake> showableMistakes(const WantedStep& step, const std::function<Scene(Random&)>& draw)
{
    Random random(0, "probe");
    std::set<Mistake> most;
    for (int i = 0; i < mostDraws / 2; ++i)
        if (std::set<Mistake> found;
            suitabilityOf(draw(random), step, {}, found) == Suitability::Telling && found.size() > most.size())
            most = found;
    return most;
}

/// A scene with many keys may have no pleasant draw; then one that is uneven, or merely workable, will do.
std::vector<Scene> drawExercises(std::uint64_t seed, int count, const WantedStep& step,
                                 const std::vector<std::string>& students, const std::function<Scene(Random&)>& draw)
{
    if (count < 1 || count > mostExercises)
        refuse("there can be from 1 to the limit of {variants} variants, not {count}", mostExercises, count);
    Random random(seed, "exercise");
    const std::set<Mistake> showable = showableMistakes(step, draw);
    std::vector<Scene> scenes;
    for (int draws = 0; sizeOf(scenes) < count; ++draws) {
        if (!students.empty() && draws == 0)
            random = Random(seed, "student " + students[scenes.size()]);
        if (draws > 5 * mostDraws)
            throw Error(step.number > 0
                            ? say("small whole numbers give this scene only {found} of the {wanted} different variants "
                                  "that reach step {step}",
                                  scenes.size(), count, step.number)
                            : say("small whole numbers give this scene only {found} of the {wanted} different variants",
                                  scenes.size(), count));
        Scene scene = draw(random);
        const Suitability wanted = draws < 2 * mostDraws   ? Suitability::Telling
                                   : draws < 3 * mostDraws ? Suitability::Pleasant
                                   : draws < 4 * mostDraws ? Suitability::Uneven
                                                           : Suitability::Workable;
        if (std::set<Mistake> found;
            suitabilityOf(scene, step, showable, found) >= wanted && (!students.empty() || !isAmong(scene, scenes))) {
            scenes.push_back(std::move(scene));
            draws = -1;
        }
    }
    return scenes;
}

Scene redrawn(Scene scene, Random& random)
{
    scene.origin = Origin::Random;
    scene.title = say("Attention by hand"); // its own may speak of its numbers
    for (const InputSpec& spec : layoutOf(scene).inputs)
        if (Matrix* numbers = scene.find(spec.key); numbers != nullptr && spec.kind == InputSpec::Kind::Table)
            *numbers = smallIntegers(random, numbers->rows(), numbers->cols(), -1, 2);
    return scene;
}

} // namespace

std::vector<std::string> parseStudents(std::string_view text)
{
    std::vector<std::string> ids;
    for (int line = 1; !text.empty(); ++line)
        if (const std::string id(trimmed(takeLine(text))); isAmong(id, ids))
            refuse("line {line}: {student} stands there twice", line, inQuotes(id));
        else if (id.find_first_not_of(",;\t ") != std::string::npos && sizeOf(ids) <= mostExercises)
            ids.push_back(id);
    if (ids.empty() || sizeOf(ids) > mostExercises)
        refuse("it must name from 1 to the limit of {students} students, one on each line", mostExercises);
    return ids;
}

std::vector<Scene> seededExercises(ScoreKind score, std::uint64_t seed, int count,
                                   const std::vector<std::string>& students)
{
    const int width = score == "scaled-dot" ? 4 : 2; // √4 is whole
    Scene blank{.title = say("Attention by hand: the {label} score", scoreLabel(score)),
                .origin = Origin::Random,
                .inputs = {{"queries", {{}, Matrix(1, width)}},
                           {"keys", {{"red", "green", "blue"}, Matrix(3, width)}},
                           {"values", {{}, Matrix(3, 2)}}}};
    chooseScore(blank, score);
    return drawExercises(seed, count, numberedStep(0), students, [&](Random& random) {
        Scene scene = blank;
        for (const InputSpec& spec : layoutOf(blank).inputs)
            if (Matrix* numbers = scene.find(spec.key); numbers != nullptr && !numbers->empty()) {
                const int rows = numbers->rows();
                const int cols = numbers->cols();
                *numbers = spec.kind == InputSpec::Kind::Parameter ? smallIntegers(random, rows, cols, -1, 1)
                           : spec.key == "values"                  ? smallIntegers(random, rows, cols, -2, 5)
                           : score == "cosine"                     ? wholeLengths(random, rows)
                                                                   : smallIntegers(random, rows, cols, -1, 2);
            }
        return scene;
    });
}

std::vector<Scene> variedExercises(const Scene& scene, std::uint64_t seed, int count, int step,
                                   const std::vector<std::string>& students)
{
    return drawExercises(seed, count, numberedStep(step), students, std::bind_front(redrawn, scene));
}

std::vector<Scene> variedExercises(const Page& page, std::uint64_t seed, int count,
                                   const std::vector<std::string>& students)
{
    return drawExercises(seed, count, stepOfPage(page), students, std::bind_front(redrawn, page.scene));
}

int exerciseStep(const Trace& trace, int number)
{
    const std::vector<Step>& steps = trace.walks[0].steps;
    // A masked step may see one key alone, and give it the weight 1 whatever the numbers. A block's exercise is the
    // word that predicts.
    const auto merit = [&](const Step& step) {
        if (trace.gradients && (number == 0 || number == steps.back().number))
            return &step == &steps.back() ? 1 : 0;
        if (step.stageIndex(StageKind::Score) < 0 || number != 0)
            return step.stageIndex(StageKind::Score) >= 0 && step.number == number ? 1 : 0;
        const bool telling =
            step.stageIndex(StageKind::Embed) < 0 || step.stageIndex(StageKind::Predict) >= 0 || &step == &steps.back();
        return telling ? 1 + std::min(visibleKeys(trace, step), 3) : 0;
    };
    const auto found = std::ranges::max_element(steps, {}, merit);
    if (found == steps.end() || merit(*found) == 0)
        throw Error(number == 0 ? say("there is no step with scores to work out")
                                : say("there is no step {step} with scores to work out", number));
    const int index = static_cast<int>(found - steps.begin());
    const Sheet sheet = trace.sheet({.step = index});
    int widest = 0;
    for (const Block& block : sheet.blocks)
        widest = std::max(widest, block.numbers.cols());
    const int keys = sizeOf(sheet.panelAt(-1).keyLabels);
    if (keys == 0 || keys > mostExerciseKeys || widest > mostExerciseWidth)
        refuse("it has {keys} keys and vectors of {numbers} numbers, but a worksheet takes from 1 to {mostKeys} keys "
               "and at most {mostNumbers} numbers",
               keys, widest, mostExerciseKeys, mostExerciseWidth);
    return index;
}

} // namespace attnlab
