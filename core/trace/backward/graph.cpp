#include "core/trace/backward/graph.h"

#include "core/models/operations.h"

namespace attnlab {

Variable<double> Graph::named(Variable<double> x, GraphNode node)
{
    const auto isSame = [&](const GraphNode& other) { return other.variable.value.data == x.value.data; };
    if (std::ranges::none_of(nodes, isSame) &&
        std::ranges::none_of(learned, [&](const auto& input) { return input.second.value.data == x.value.data; })) {
        node.variable = x;
        node.group = group;
        if (node.rowLabels.empty() && x.rows() == sizeOf(queries))
            node.rowLabels = queries;
        nodes.push_back(std::move(node));
    }
    return x;
}

Variable<double> Graph::linear(Variable<double> x, const std::string& weights, const std::string& bias)
{
    return mapped(
        tape,
        tape.keep(affineLayer(learned.at(weights), learned.contains(bias) ? learned.at(bias) : Variable<double>())), x);
}

Variable<double> Graph::attend(const AttentionOptions& options, Variable<double> q, Variable<double> k,
                               Variable<double> v)
{
    const int head = sizeOf(heads);
    const TapedAttention& taped = heads.emplace_back(attendOnTape(tape, options, learned, q, k, v));
    if (taped.centres.learned())
        named(taped.centres, {.name = "centre", .symbol = "p", .head = head});
    named(taped.scores, {.name = "scores", .symbol = "e", .role = Role::Score, .colLabels = keys, .head = head});
    named(taped.weights, {.name = "weights", .symbol = "α", .role = Role::Weight, .colLabels = keys, .head = head});
    return named(taped.context, {.name = "context", .symbol = "c", .role = Role::Context, .head = head});
}

} // namespace attnlab
