#include "core/scene/goal.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/kernels/algebra.h"
#include "core/models/operations/operations.h"
#include "core/scene/variants.h"
#include "core/trace/backward/backward_sheet.h"
#include "core/trace/backward/chain_rule.h"
#include "core/training/loss.h"

#include <cmath>

namespace attnlab {
namespace {

constexpr int mostGoalCells = 1 << 18; ///< of all heads' weights
constexpr int mostNudgedNumbers = 4000;
constexpr int mostKeptLosses = limits::words; ///< as long as a list in a scene may be
constexpr Phrase hardReason = phrase("Hard attention has no gradient: a small change of a score leaves the winner the "
                                     "winner, so nothing says which way to move.");

std::string inputSymbol(const InputSpec& spec)
{
    static const std::map<std::string, std::string> symbols{
        {"queries", "q"},    {"keys", "k"},   {"values", "v"}, {"inputs", "X"},          {"memory", "M"},
        {"embeddings", "E"}, {"states", "S"}, {"bias", "B"},   {"Wout", "W_{\\op{out}}"}};
    if (const auto place = expertInput(spec.key))
        return fmt::format("{}_{}^{{({})}}", place->second[0], place->second[1], place->first + 1);
    const std::string name = spec.name();
    return symbols.contains(spec.key) ? symbols.at(spec.key)
           : name.size() == 1         ? name
           : name.size() == 2         ? name.substr(0, 1) + "_" + name[1]
                                      : "\\op{" + name + "}";
}

/// Queries, keys and values first, then the parameters, and last the other tables.
void nameInputs(const Scene& scene, Graph& graph)
{
    std::vector<InputSpec> specs = layoutOf(scene).inputs;
    std::ranges::stable_sort(specs, {}, [](const InputSpec& spec) {
        return spec.kind == InputSpec::Kind::Parameter ? 1 : spec.role == Role::Plain || spec.key == "inputs" ? 2 : 0;
    });
    for (const InputSpec& spec : specs)
        if (graph.learned.contains(spec.key))
            graph.nodes.push_back({.name = spec.asTerm(),
                                   .symbol = inputSymbol(spec),
                                   .role = spec.role,
                                   .rowLabels = spec.kind == InputSpec::Kind::Table ? scene.inputs.at(spec.key).labels
                                                                                    : std::vector<std::string>(),
                                   .group = StageGroup::Inputs,
                                   .input = spec.key,
                                   .variable = graph.learned.at(spec.key)});
}

/// A loss has no output with a gradient: its backward function starts the pass.
void addLossOperation(Graph& graph, GradientForm form, std::vector<Variable<double>> inputs,
                      std::function<void(const Operation<double>&)> backward)
{
    graph.operations.push_back({form, std::move(inputs), {}, std::move(backward)});
}

/// The gradient of `x` is a − b.
void addDifference(Graph& graph, Variable<double> x, Variable<double> a, Variable<double> b)
{
    addLossOperation(graph, GradientForm::Difference, {x, a, b}, [](const Operation<double>& op) {
        addRows(op.inputs[1].value, op.inputs[0].gradient);
        addRows(op.inputs[2].value, op.inputs[0].gradient, -1);
    });
}

void addLooksLoss(const Scene& scene, Graph& graph)
{
    const TapedAttention& head = graph.heads[0];
    for (int i = 0; const auto& [query, key] : graph.looks = scene.goal.looks) {
        const std::string place = fmt::format("goal.looks[{}]", i++);
        if (query < 0 || query >= head.weights.rows() || key < 0 || key >= head.weights.cols())
            refuse("{place} is [{query}, {key}], but there are {queries} queries and {keys} keys, counted from 0",
                   place, query, key, head.weights.rows(), head.weights.cols());
        const std::string pair = fmt::format("{} → {}", inQuotes(graph.queries[query]), inQuotes(graph.keys[key]));
        if (head.blocked(query, key) != 0)
            refuse("{place}: {pair} is blocked, so no change of the numbers can give it weight", place, pair);
        if (head.weights.value(query, key) < 1e-300)
            refuse("{place}: the weight of {pair} is 0, so the loss is infinite; {advice}", place, pair,
                   scene.attention.normalizer.sparse() ? say("use softmax, or bring its score nearer to the best")
                                                       : say("make the scores smaller"));
        graph.loss -= std::log(head.weights.value(query, key));
    }
    addLossOperation(graph, GradientForm::LogLoss, {head.weights}, [&graph](const Operation<double>& op) {
        for (const auto& [query, key] : graph.looks)
            op.inputs[0].gradient(query, key) -= 1 / op.inputs[0].value(query, key);
    });
}

void addResultLoss(const Matrix& wanted, Graph& graph)
{
    const Variable<double> result = graph.result;
    if (wanted.rows() != result.rows() || wanted.cols() != result.cols())
        refuse("goal.result is {rows} × {columns}, but the result is {resultRows} × {resultColumns}", wanted.rows(),
               wanted.cols(), result.rows(), result.cols());
    for (int r = 0; r < wanted.rows(); ++r)
        for (int c = 0; c < wanted.cols(); ++c)
            graph.loss += std::pow(result.value(r, c) - wanted(r, c), 2) / 2;
    addDifference(graph, result, result,
                  graph.wanted = graph.named({wanted}, {.name = term("value", "goal", "target"), .symbol = "g"}));
}

void addWordsLoss(const Scene& scene, Graph& graph)
{
    const MatrixSpan<double> probabilities = graph.tape.room(graph.logits.rows(), graph.logits.cols());
    const MatrixSpan<double> right = graph.tape.zeroed(probabilities.rows, probabilities.cols);
    copyRows(graph.logits.value, probabilities);
    for (int step = 0; const std::string& word : scene.goal.words) {
        const int id = graph.words.emplace_back(indexOf(graph.vocabulary, word));
        graph.loss += logitsToGradient(probabilities.middleRows(step, 1), id, 0.0).crossEntropy;
        probabilities(step, id) += right(step, id) = 1;
        ++step;
    }
    const auto named = [&](MatrixSpan<double> numbers, const Term& name, const char* symbol) {
        return graph.named({numbers}, {.name = name,
                                       .symbol = symbol,
                                       .role = Role::Weight,
                                       .rowLabels = scene.goal.words,
                                       .colLabels = graph.vocabulary});
    };
    addDifference(graph, graph.logits, named(probabilities, term("value", "probability"), "p"),
                  named(right, term("value", "right word", "target token"), "t"));
}

Work<> measureByNudging(Scene scene, Graph& graph)
{
    const std::unique_ptr<Graph> scratch = graphFor(scene);
    for (const auto& [key, numbers] : graph.shapes) {
        auto& [above, below] = graph.nudged[key] = {numbers, numbers};
        for (int i = 0; i < sizeOf(numbers.values()); ++i) {
            for (const auto& [losses, change] : {std::pair(&above, Graph::nudge), std::pair(&below, -Graph::nudge)}) {
                scene.find(key)->values()[i] = numbers.values()[i] + change;
                differentiate(scene, *scratch);
                losses->values()[i] = scratch->loss;
            }
            scene.find(key)->values()[i] = numbers.values()[i];
            co_yield Progress{};
        }
    }
}

} // namespace

void checkGoal(const Scene& scene)
{
    const Goal& goal = scene.goal;
    if (!goal.any())
        return;
    const SceneLayout layout = layoutOf(scene);
    for (const auto& [part, given] :
         {std::pair("looks", !goal.looks.empty()), std::pair("result", goal.result.rows() > 0),
          std::pair("words", !goal.words.empty())})
        if (given && !isAmong(part, layout.goals) && !(part == std::string("looks") && !goal.words.empty()))
            refuse("goal.{part}: the target of a {name} scene can be only: {list}", part, scene.model->name(),
                   listed(layout.goals));
    if (!goal.words.empty()) {
        const char* table = scene.inputs.contains("words") ? "words" : "embeddings";
        const std::vector<std::string> known = scene.labels(table, "word");
        for (const std::string& word : goal.words)
            if (!isAmong(word, known))
                refuse("goal.words: {word} is not among the scene’s words: {known}", inQuotes(word),
                       shortened(listed(known), 200));
    }
    if (!(scene.descent.rate > 0) || std::isinf(scene.descent.rate))
        refuse("the rate is {rate}, but must be a number above 0", scene.descent.rate);
    for (const std::string& key : scene.descent.frozen)
        if (!isAmong(key, layout.inputs, &InputSpec::key) && groupOf(key) == key)
            refuse("learning.frozen: the scene has no input {key}", inQuotes(key));
}

std::unique_ptr<Graph> graphFor(const Scene& scene)
{
    BasicWeights<double> inputs;
    for (const InputSpec& spec : layoutOf(scene).inputs)
        if (const Matrix* numbers = scene.find(spec.key); numbers != nullptr && spec.kind != InputSpec::Kind::Words) {
            if (numbers->empty())
                refuse("goal: {key} is empty, so there is nothing to learn", spec.key);
            inputs[spec.key] = *numbers;
        }
    return std::make_unique<Graph>(std::move(inputs));
}

void recordForward(const Scene& scene, Graph& graph)
{
    graph.tape.clear();
    std::tie(graph.nodes, graph.heads, graph.words, graph.loss) =
        std::tuple(std::vector<GraphNode>(), std::vector<TapedAttention>(), std::vector<int>(), 0.0);
    graph.temperature = scene.attention.normalizer.temperature;
    graph.group = StageGroup::Attention;
    for (auto& [key, gradient] : graph.tape.gradients())
        graph.learned[key] = {scene.numbers(key), gradient.span()};
    scene.model->addToGraph(scene, graph);
}

void differentiate(const Scene& scene, Graph& graph)
{
    if (scene.attention.normalizer.kind == Normalizer::Kind::Hard)
        throw Error(say(hardReason));
    recordForward(scene, graph);
    graph.operations = graph.tape.operations();
    const std::size_t forward = graph.operations.size();
    if (!scene.goal.looks.empty())
        addLooksLoss(scene, graph);
    if (scene.goal.result.rows() > 0)
        addResultLoss(scene.goal.result, graph);
    if (!scene.goal.words.empty())
        addWordsLoss(scene, graph);
    for (const Operation<double>& loss : std::span(graph.operations).subspan(forward))
        loss.backward(loss);
    graph.tape.backward();
    if (!std::isfinite(graph.loss) ||
        !std::ranges::all_of(graph.tape.gradients(), [](const auto& entry) { return allFinite(entry.second); }))
        refuse("the numbers are too large: the loss or a gradient overflows");
}

Work<> addBackwardPass(Trace& trace, std::shared_ptr<const Scene> scene)
{
    if (scene->attention.normalizer.kind == Normalizer::Kind::Hard) {
        trace.notice = trimmed(trace.notice + " " + say(hardReason));
        co_return;
    }
    const SiteNumbers& weights = trace.sites[0].numbers;
    const double more = sizeOf(scene->goal.words);
    if (sizeOf(trace.sites) * (weights.rows() + more) * (weights.cols() + more) > mostGoalCells)
        refuse("goal: a scene with a target has at most {weights} attention weights in all its heads", mostGoalCells);
    const std::shared_ptr<Graph> graph = graphFor(*scene);
    differentiate(*scene, *graph);
    nameInputs(*scene, *graph);
    Gradients& gradients =
        trace.gradients.emplace(Gradients{graph->loss, graph->tape.gradients(), scene->descent.losses});
    int numbers = 0;
    for (auto& entry : gradients.ofInputs)
        for (double& value : entry.second.values())
            std::tie(value, numbers) = std::pair(value + 0.0, numbers + 1); // no −0
    if (!gradients.earlierLosses.empty() &&
        std::abs(gradients.earlierLosses.back() - graph->loss) > 1e-9 * (1 + graph->loss))
        gradients.earlierLosses.clear(); // the scene was edited since
    if (scene->descent.check && numbers > mostNudgedNumbers)
        refuse("checking by nudging takes at most {limit} numbers, and this scene has {numbers}", mostNudgedNumbers,
               numbers);
    if (scene->descent.check)
        co_await measureByNudging(*scene, *graph);
    for (Walk& walk : trace.walks) {
        const int number = std::ranges::max(collect(walk.steps, &Step::number)) + 1;
        walk.steps.push_back({.label = say("backward"),
                              .stages = backwardStages(*graph),
                              .row = Step::noRow,
                              .siteCount = sizeOf(trace.sites),
                              .number = number});
        walk.fillSheet = [scene, graph, last = sizeOf(walk.steps) - 1,
                          forward = walk.fillSheet](Sheet& sheet, const Trace& whole, const SheetRequest& request) {
            if (request.step < last)
                return forward(sheet, whole, request);
            fillBackwardSheet(sheet, *graph, request.site, request.key);
            for (Block& block : sheet.blocks)
                if (graph->wanted.rows() > 0 && block.id == valueId(*nodeOf(*graph, graph->wanted)))
                    block.force = [](Scene& edited, int row, int col, double value) {
                        edited.goal.result(row, col) = value;
                    };
        };
    }
}

void descend(Scene& scene)
{
    if (!scene.goal.any())
        refuse("the scene has no target (its “goal”), so there is nothing to learn");
    const std::unique_ptr<Graph> graph = graphFor(scene);
    differentiate(scene, *graph);
    Scene next = scene;
    std::vector<double>& losses = next.descent.losses;
    if (losses.empty() || std::abs(losses.back() - graph->loss) > 1e-9 * (1 + graph->loss))
        losses = {graph->loss};
    int moved = 0;
    for (const auto& [key, gradient] : graph->tape.gradients())
        if (!scene.descent.frozen.contains(key)) {
            addRows<double>(gradient, next.find(key)->span(), -scene.descent.rate);
            ++moved;
        }
    if (moved == 0)
        refuse("every input is frozen");
    // A step may overshoot, and the next make up for it. This far above where it began, none will.
    const std::string failure = refusalOf([&] { differentiate(next, *graph); });
    if (!failure.empty() || graph->loss > 10 * losses.front() + 10)
        throw Error(failure.empty() ? say("the rate {rate} diverges: a step jumps past the lowest point, and takes the "
                                          "loss from {before} to {after}; try {smaller:g}",
                                          scene.descent.rate, numberText(losses.back(), 2), numberText(graph->loss, 2),
                                          scene.descent.rate / 10)
                                    : say("the rate {rate} diverges: a step jumps past the lowest point, and ends "
                                          "where {failure}; try {smaller:g}",
                                          scene.descent.rate, failure, scene.descent.rate / 10));
    if (sizeOf(losses) >= mostKeptLosses)
        losses = {losses.back()};
    losses.push_back(graph->loss);
    next.origin = Origin::Fitted;
    next.attention.score.random = false;
    scene = std::move(next);
}

void toggleLook(Scene& scene, int query, int key)
{
    Goal goal{.looks = scene.goal.looks};
    if (std::erase(goal.looks, std::pair(query, key)) == 0)
        goal.looks.emplace_back(query, key);
    setGoal(scene, std::move(goal));
}

void setGoal(Scene& scene, Goal goal)
{
    scene.goal = std::move(goal);
    scene.descent.losses.clear();
    if (!scene.goal.any())
        scene.descent = {};
}

} // namespace attnlab
