#include "core/trace/graph.h"

#include "core/kernels/algebra.h"
#include "core/models/operations/operations.h"

namespace attnlab {
namespace {

Variable<double> attendToLearn(Graph& graph, const AttentionOptions& options, Variable<double> q, Variable<double> k,
                               Variable<double> v)
{
    const int head = sizeOf(graph.heads);
    const TapedAttention& taped =
        graph.heads.emplace_back(attendOnTape(graph.tape, options, graph.learned, q, k, v, head));
    const auto named = [&](Variable<double> x, GraphNode node) {
        node.head = head;
        return graph.named(x, std::move(node));
    };
    if (taped.centres.learned())
        named(taped.centres, {term("value", "centre"), "p"});
    if (!options.linear)
        named(taped.scores, {term("value", "scores"), "e", Role::Score, {}, graph.keys});
    named(taped.weights, {term("value", "weights", "attention weights"), "α", Role::Weight, {}, graph.keys});
    return named(taped.context, {term("value", "context"), "c", Role::Context});
}

} // namespace

Block Shown::asBlock(const GraphNode& node) const
{
    return {.id = block,
            .caption = node.role == Role::Plain ? node.name.label() : "",
            .symbol = node.symbol,
            .role = node.role,
            .numbers = Matrix(value.value)};
}

StagePlan planOf(const std::vector<ToldStage>& told)
{
    StagePlan plan;
    for (const ToldStage& each : told)
        if (each.stage)
            plan.push_back(*each.stage);
    return plan;
}

Variable<double> Graph::named(Variable<double> x, GraphNode node)
{
    const auto isSame = [&](const GraphNode& other) { return other.variable.value.data == x.value.data; };
    if (!options && std::ranges::none_of(nodes, isSame) &&
        std::ranges::none_of(learned, [&](const auto& input) { return input.second.value.data == x.value.data; })) {
        node.variable = x;
        node.group = group;
        if (node.rowLabels.empty() && x.rows() == sizeOf(queries))
            node.rowLabels = queries;
        nodes.push_back(std::move(node));
    }
    return x;
}

void Graph::tell(std::optional<Stage> stage, std::function<void(Sheet&, int head)> show)
{
    if (options)
        (sites.empty() ? beforeHeads : afterHeads).push_back({std::move(stage), std::move(show)});
}

Shown Graph::table(const std::string& key, const std::string& symbol, Phrase caption,
                   const std::vector<std::string>& labels)
{
    const Variable<double> x = learned.at(key);
    tell(std::nullopt, [=](Sheet& sheet, int /*head*/) {
        sheet.add({.id = key,
                   .caption = say(caption),
                   .symbol = symbol,
                   .numbers = Matrix(x.value),
                   .rowLabels = labels,
                   .input = Cell{key}});
    });
    return {x, key};
}

void Graph::addOperands(Sheet& sheet) const
{
    Sheet earlier{planOf(beforeHeads), sheet.decimals};
    for (const ToldStage& told : beforeHeads)
        told.show(earlier, 0);
    for (Block& block : earlier.blocks)
        sheet.blocks.emplace_back(std::move(block)).stage = -1;
}

const Affine<double>& Graph::layer(const std::string& weights, const std::string& bias, int width)
{
    return tape.keep(affineLayer(learned.contains(weights)
                                     ? learned.at(weights)
                                     : Variable<double>{tape.keep(identity(width)), tape.zeroed(width, width)},
                                 learned.contains(bias) ? learned.at(bias) : Variable<double>()));
}

Variable<double> Graph::through(const Affine<double>& map, Variable<double> x, const std::string& weights)
{
    const Variable<double> y = mapped(tape, map, x);
    if (!kernels<double>().allFinite(y.value))
        refuse("the numbers are too large: the product with {weights} overflows", weights);
    return y;
}

Variable<double> Graph::linear(Variable<double> x, const std::string& weights, const std::string& bias)
{
    return through(layer(weights, bias, x.cols()), x, weights);
}

Work<Variable<double>> Graph::attend(const AttentionOptions& with, Variable<double> q, Variable<double> k,
                                     Variable<double> v)
{
    if (options) {
        const AttentionInputs inputs{
            options->sinks.empty() ? options : std::make_shared<const AttentionOptions>(options->ofHead(sizeOf(sites))),
            Matrix(q.value), Matrix(k.value), Matrix(v.value)};
        Work<AttendedSite> attending = attendSite(inputs, sites.empty() ? nullptr : &sites.back());
        AttendedSite attended = co_await attending;
        sites.push_back(std::move(attended.numbers));
        co_return Variable<double>{tape.keep(std::move(attended.contexts))};
    }
    co_return attendToLearn(*this, with, q, k, v);
}

} // namespace attnlab
