#include "core/trace/backward/backward_sheet.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/trace/backward/chain_rule.h"
#include "core/trace/sheets/attention_sheet.h"

#include <cmath>

namespace attnlab {
namespace {

/// Whether the loss is computed from a node, as far as the operations tell.
std::set<const GraphNode*> nodesOnTheWay(const Graph& graph)
{
    std::set<const GraphNode*> reached;
    for (auto op = graph.operations.rbegin(); op != graph.operations.rend(); ++op)
        if (const GraphNode* made = op->output.learned() ? nodeOf(graph, op->output) : nullptr;
            made == nullptr || reached.contains(made))
            for (const Variable<double>& input : op->inputs)
                if (input.learned())
                    reached.insert(nodeOf(graph, input));
    return reached;
}

/// Those that get a stage: what was computed, the latest first, and then the inputs.
std::vector<const GraphNode*> stagedNodes(const Graph& graph, int head)
{
    const std::set<const GraphNode*> reached = nodesOnTheWay(graph);
    std::vector<const GraphNode*> nodes;
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node)
        if (node->input.empty() && node->head <= 0 && reached.contains(&*node))
            nodes.push_back(node->head < 0 ? &*node : &*std::ranges::find_if(graph.nodes, [&](const GraphNode& own) {
                return own.name == node->name && own.head == head;
            }));
    for (const GraphNode& node : graph.nodes)
        if (!node.input.empty() && reached.contains(&node))
            nodes.push_back(&node);
    return nodes;
}

bool isPerKey(const GraphNode& node)
{
    return node.head >= 0 && !node.colLabels.empty();
}

void addValue(Sheet& sheet, const Graph& graph, const GraphNode& node)
{
    Block& block = sheet.add({.id = valueId(node),
                              .caption = node.name.label(),
                              .symbol = "{" + node.symbol + "}",
                              .role = node.role,
                              .numbers = Matrix(node.variable.value),
                              .rowLabels = node.rowLabels,
                              .colLabels = node.colLabels,
                              .decimals = node.role == Role::Weight ? std::max(sheet.decimals, 3) : 0,
                              .input = node.input.empty() ? std::nullopt : std::optional(Cell{node.input})});
    if (isPerKey(node))
        block.masked = graph.heads[node.head].blocked;
}

void addLoss(Sheet& sheet, const Graph& graph)
{
    Board board;
    std::vector<std::string> formulas;
    std::vector<Cell> likelihoods;
    std::string resultId;
    std::string targetId;
    std::string sentence;
    std::vector<std::string> targets;
    for (const Operation<double>& op : graph.operations) {
        if (op.output.learned())
            continue;
        const std::string first = valueId(*nodeOf(graph, op.inputs[op.form == GradientForm::LogLoss ? 0 : 1]));
        board.push_back(first);
        if (op.form == GradientForm::LogLoss) {
            for (const auto& [query, key] : graph.looks) {
                likelihoods.push_back({first, query, key});
                targets.push_back(inQuotes(graph.queries[query]) + " → " + inQuotes(graph.keys[key]));
            }
            formulas.emplace_back("−Σ\\,\\op{log}\\,\\weight{α}");
            const std::string query = inQuotes(graph.queries[graph.looks[0].first]);
            const std::string key = inQuotes(graph.keys[graph.looks[0].second]);
            sentence =
                graph.looks.size() > 1
                    ? say("{query} should look at {key}, and so on. The less it does, the larger the loss.", query, key)
                    : say("{query} should look at {key}. The less it does, the larger the loss.", query, key);
        } else if (op.inputs[0].gradient.data == graph.logits.gradient.data) {
            for (int step = 0; step < sizeOf(graph.words); ++step) {
                likelihoods.push_back({first, step, graph.words[step]});
                targets.push_back(inQuotes(graph.vocabulary[graph.words[step]]));
            }
            formulas.emplace_back("−Σ\\,\\op{log}\\,\\weight{p}");
            sentence = say("The less likely the target tokens, the larger the loss (cross-entropy). Each is fed to the "
                           "next step.");
        } else {
            resultId = first;
            targetId = board.emplace_back(valueId(*nodeOf(graph, op.inputs[2])));
            formulas.push_back(fmt::format("\\frac{{1}}{{2}}\\,Σ\\,({} − g)^2", sheet.block(first).tex()));
            sentence = say("The loss is half the squared distance from the result to the target.");
        }
    }
    board.insert(board.end(), {"→", "loss"});
    const auto derive = [=](Working& working, int, int) {
        std::vector<std::string> terms;
        const Sheet& own = working.sheet();
        const auto doubt = [&](int i) { return 1 - own.value(likelihoods[i]); };
        const auto logarithm = [&](int i) { return "\\op{log}(" + working.number(likelihoods[i]) + ")"; };
        if (!likelihoods.empty())
            terms.push_back("−(" + working.sum(sizeOf(likelihoods), doubt, logarithm) + ")");
        if (const Block* result = own.find(resultId)) {
            const auto cell = [cols = result->numbers.cols()](const std::string& id, int i) {
                return Cell{id, i / cols, i % cols};
            };
            const auto miss = [&](int i) { return own.value(cell(resultId, i)) - own.value(cell(targetId, i)); };
            const std::string squares = working.sum(sizeOf(result->numbers.values()), miss, [&](int i) {
                const std::string first = working.number(cell(resultId, i));
                return "(" + first + " − " + working.factor(cell(targetId, i)) + ")^2";
            });
            terms.push_back("\\frac{1}{2} × (" + squares + ")");
        }
        return Derivation{"L = " + listed(formulas, " + "), listed(terms, " + ")};
    };
    sheet.add(
        {.id = "loss",
         .caption = say("loss"),
         .symbol = "L",
         .numbers = {{graph.loss}},
         .stage = sheet.addStage(
             {StageKind::Loss,
              sentence,
              {"loss"},
              board,
              targets.empty() ? ""
                              : say("log is the natural logarithm. The sum has one term for each target: {targets}.",
                                    listed(targets))}),
         .derive = derive});
}

std::string backwardSentence(const GraphNode& node)
{
    static const std::map<std::string, Phrase> known{
        {"context", phrase("Each gradient says how the loss changes as that number grows.")},
        {"weights", phrase("How the loss changes with each weight. A negative gradient asks for more.")},
        {"scores", phrase("The weights share one total, so a score gains only by beating the others’ average.")},
        {"queries",
         phrase("A query’s gradient is made of keys: it should move towards those whose scores should grow.")},
        {"keys", phrase("A key’s gradient is made of the queries that scored it.")},
        {"values", phrase("A value gets the context’s gradient, times its weight.")},
        {"logits", phrase("The gradient of the logits is the probability, less 1 at the target token.")}};
    if (const auto found = known.find(node.name.name); found != known.end())
        return say(found->second);
    return node.input.empty()
               ? say("Pass the gradient back through one more step of the forward pass.")
               : say("How the loss changes with each number of {name}. Learning moves them the other way.",
                     node.name.label());
}

/// The gradients that a node's comes from, and for a single operation its other factor.
Board boardBefore(const Sheet& sheet, const Graph& graph, const GraphNode& node)
{
    constexpr std::array products{GradientForm::Affine, GradientForm::TransposedAffine, GradientForm::Dot,
                                  GradientForm::ScaledDot};
    Board board;
    std::vector<const GraphNode*> factors;
    for (const Operation<double>& op : graph.operations)
        for (int slot = 0; slot < (op.form == GradientForm::Difference ? 1 : sizeOf(op.inputs)); ++slot) {
            if (!op.inputs[slot].learned() || nodeOf(graph, op.inputs[slot]) != &node)
                continue;
            const GraphNode* made = op.output.learned() ? nodeOf(graph, op.output) : nullptr;
            const bool isShown = made != nullptr && sheet.has(gradientId(*made));
            if (isShown && board.size() < 3 && !isAmong(gradientId(*made), board))
                board.push_back(gradientId(*made));
            if (op.form == GradientForm::Difference)
                factors = {nodeOf(graph, op.inputs[1]), nodeOf(graph, op.inputs[2])};
            else if (op.form == GradientForm::LogLoss || op.form == GradientForm::Softmax ||
                     op.form == GradientForm::Tanh)
                factors = {op.form == GradientForm::LogLoss ? &node : made};
            else if (slot < 2 && isShown && isAmong(op.form, products))
                factors = {nodeOf(graph, op.inputs[1 - slot])};
        }
    for (const GraphNode* factor : factors)
        if (factor != nullptr && board.size() < 2 && sheet.has(valueId(*factor)))
            board.push_back(valueId(*factor));
    return board;
}

/// Returns its id.
std::string addNudged(Sheet& sheet, const Block& gradient, const std::pair<Matrix, Matrix>& losses)
{
    Block measured{.id = gradient.id + "/measured",
                   .caption = say("measured by nudging"),
                   .symbol = "{ΔL/Δx}",
                   .numbers = losses.first,
                   .stage = gradient.stage,
                   .rowLabels = gradient.rowLabels,
                   .decimals = gradient.decimals};
    std::ranges::transform(losses.first.values(), losses.second.values(), measured.numbers.values().begin(),
                           [](double above, double below) { return (above - below) / (2 * Graph::nudge); });
    measured.derive = [&losses, id = gradient.id](Working& working, int row, int col) {
        working.uses({id, row, col});
        return Derivation{fmt::format("\\frac{{L(x + {0}) − L(x − {0})}}{{{1}}}", Graph::nudge, 2 * Graph::nudge),
                          withDecimalMark(fmt::format("\\frac{{{:.7f} − {:.7f}}}{{{}}}", losses.first(row, col),
                                                      losses.second(row, col), 2 * Graph::nudge))};
    };
    return sheet.add(std::move(measured)).id;
}

void addGradient(Sheet& sheet, const Graph& graph, const GraphNode& node)
{
    Board board = boardBefore(sheet, graph, node);
    Block block{.id = gradientId(node),
                .caption = say("{name}, gradient", node.name.label()),
                .symbol = "∂L/∂{" + node.symbol + "}",
                .role = node.role == Role::Weight ? Role::Score : node.role,
                .numbers = Matrix(node.variable.gradient),
                .stage = sizeOf(sheet.stages),
                .from = board.empty() ? "" : board[0],
                .rowLabels = node.rowLabels,
                .colLabels = node.colLabels};
    const FlagMatrix* blocked = isPerKey(node) ? &graph.heads[node.head].blocked : nullptr;
    for (int i = 0; i < sizeOf(block.numbers.values()); ++i)
        block.numbers.values()[i] =
            blocked != nullptr && blocked->values()[i] != 0 ? 0 : block.numbers.values()[i] + 0.0;
    block.derive = [&graph, &node, blocked](Working& working, int row, int col) {
        if (blocked != nullptr && (*blocked)(row, col) != 0)
            return working.zeroBecause(say("this key is blocked"));
        return gradientDerivation(working, graph, node, row, col);
    };
    const Block& added = sheet.add(std::move(block));
    Cell focus = added.largestCell();
    if (!board.empty())
        board.emplace_back("→");
    board.push_back(added.id);
    std::string sentence = backwardSentence(node);
    if (const auto nudged = graph.nudged.find(node.input); nudged != graph.nudged.end()) {
        board = {added.id, "≈", focus.block = addNudged(sheet, added, nudged->second)};
        sentence = say("Nudge each number up and down, and measure the loss. The slope is the formula’s.");
    }
    sheet.addStage({StageKind::Gradient, sentence, focus, board});
}

/// One query with its keys, and their gradients, for the geometry view.
void addArrows(Sheet& sheet, const Graph& graph, const TapedAttention& head, int key)
{
    const int row = !graph.looks.empty()                                   ? graph.looks[0].first
                    : graph.heads[0].blocked(0, head.keys.rows() - 1) != 0 ? head.queries.rows() - 1
                                                                           : 0;
    Panel& panel = sheet.panel();
    panel.keyLabels = graph.keys;
    panel.key = key >= 0 && key < head.keys.rows() ? key
                : graph.looks.empty()              ? argMax(head.weights.value.row(row))
                                                   : graph.looks[0].second;
    const auto inputOf = [&](const Variable<double>& x, int first) {
        const GraphNode* node = nodeOf(graph, x);
        return node == nullptr || node->input.empty() ? std::nullopt : std::optional(Cell{node->input, first});
    };
    addQuery(sheet, "q", std::to_string(row + 1), Matrix(head.queries.value.middleRows(row, 1)),
             inputOf(head.queries, row));
    addKeys(sheet, "k", Matrix(head.keys.value), inputOf(head.keys, 0));
    if (head.values.value.data != head.keys.value.data)
        addValues(sheet, "v", Matrix(head.values.value), inputOf(head.values, 0));
    for (const auto& [id, x] : {std::pair(panel.scores, head.scores), std::pair(panel.weights, head.weights)})
        sheet.add({.id = id,
                   .symbol = id == panel.scores ? "e" : "α",
                   .numbers = Matrix(x.value.middleRows(row, 1)).transposed(),
                   .masked = head.blocked.middleRows(row, 1).transposed()});
    sheet.add({.id = panel.context,
               .symbol = "c",
               .role = Role::Context,
               .numbers = Matrix(head.context.value.middleRows(row, 1))});
    for (const auto& [id, x] :
         {std::pair(panel.queryGradient, head.queries.middleRows(row, 1)), std::pair(panel.keyGradients, head.keys)})
        if (const GraphNode* node = nodeOf(graph, x); node != nullptr && sheet.has(gradientId(*node)))
            sheet.add({.id = id,
                       .symbol = "g",
                       .numbers = Matrix(x.gradient),
                       .stage = sheet.block(gradientId(*node)).stage});
}

} // namespace

StagePlan backwardStages(const Graph& graph)
{
    StagePlan plan{StageKind::Loss};
    const std::vector<const GraphNode*> nodes = stagedNodes(graph, 0);
    for (const GraphNode* node : nodes)
        plan.emplace_back(StageKind::Gradient, node->name).group = nodes.size() > 7 ? node->group : StageGroup::None;
    plan[0].group = plan.back().group == StageGroup::None ? StageGroup::None : StageGroup::Goal;
    return plan;
}

void fillBackwardSheet(Sheet& sheet, const Graph& graph, int head, int key)
{
    sheet.title = graph.heads.size() > 1 ? say("Backward, head {head}", head + 1) : say("Backward");
    for (const GraphNode& node : graph.nodes)
        if (node.head < 0 || node.head == head || (node.head == 0 && node.role == Role::Weight))
            addValue(sheet, graph, node);
    addLoss(sheet, graph);
    for (const GraphNode* node : stagedNodes(graph, head))
        addGradient(sheet, graph, *node);
    addArrows(sheet, graph, graph.heads[head], key);
}

} // namespace attnlab
