#include "core/models/operations/operations.h"
#include "core/scene/kinds/kinds.h"
#include "core/trace/sheets/pooling_sheet.h"

namespace attnlab {
namespace {

constexpr Axis poolingWidth{phrase("dimension of u")};

/// kⱼ = tanh(hⱼ·W + b), and the query u sums the words h by its weights for those keys. Returns the keys.
Work<Variable<double>> poolingForward(const Scene& scene, Graph& graph)
{
    graph.queries.assign(1, "u");
    graph.keys = scene.labels("inputs", "h");
    const Variable<double> words = graph.learned.at("inputs");
    const Variable<double> inner = graph.named(
        graph.linear(words, "W", "b"), {.name = term("value", "hidden"), .symbol = "z", .rowLabels = graph.keys});
    const Variable<double> keys =
        graph.named(squashed(graph.tape, inner),
                    {.name = term("value", "keys"), .symbol = "k", .role = Role::Key, .rowLabels = graph.keys});
    Work<Variable<double>> attending = graph.attend(scene.attention, graph.learned.at("u"), keys, words);
    graph.result = co_await attending;
    co_return keys;
}

Trace poolingTrace(const std::shared_ptr<const Scene>& scene, const Graph& graph, Variable<double> keys)
{
    const Pooling pooling{scene->numbers("inputs"), scene->numbers("W"), scene->numbers("b"),
                          scene->numbers("u"),      Matrix(keys.value),  true};
    const auto fillSheet = [scene, pooling](Sheet& sheet, const Trace& trace, const SheetRequest& request) {
        fillPoolingSheet(sheet, pooling, scene->attention, trace.sites[0], request.key, "word");
    };
    return {.sites = {{.name = "attention",
                       .queries = {say("query"), {"u"}},
                       .keys = {say("word looked at"), graph.keys},
                       .numbers = graph.sites[0]}},
            .walks = {{"", {{say("pool"), poolingStages(scene->attention)}}, fillSheet}},
            .result = Matrix(graph.result.value)};
}

class PoolingModel : public SceneModel {
public:
    std::string name() const override { return "pooling"; }

    std::vector<Scene> starters() const override
    {
        return {drawnScene({.title = say("Pooling"),
                            .model = name(),
                            .inputs = {{"inputs", {{"one", "two", "three"}, Matrix(3, 2)}},
                                       {"W", {{}, Matrix(2, 2)}},
                                       {"u", {{}, Matrix(1, 2)}}}})};
    }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {{tableInput("inputs", say("h, one row for each word"), {{axis::words}, {axis::inputWidth}}, Role::Value,
                            "h"),
                 parameterInput("W", say("turns a word into a key"), {{axis::inputWidth}, {poolingWidth}}),
                 optionalVector("b", say("a bias inside the tanh"), {poolingWidth}),
                 {.key = "u",
                  .description = say("the query, a learned parameter"),
                  .shape = {{}, {poolingWidth}},
                  .role = Role::Query}},
                {},
                "inputs",
                axis::queries,
                axis::words,
                false,
                {"result"}};
    }

    void addToGraph(const Scene& scene, Graph& graph) const override { poolingForward(scene, graph).finish(); }

    void finishSizes(const Scene& /*scene*/, Sizes& sizes) const override
    {
        sizes.set(axis::queries, 1);
        sizes.set(axis::queryWidth, sizes.of(poolingWidth));
        sizes.set(axis::keyWidth, sizes.of(poolingWidth));
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        const std::unique_ptr<Graph> graph = computingGraph(scene);
        Work<Variable<double>> pooling = poolingForward(*scene, *graph);
        const Variable<double> keys = co_await pooling;
        co_return poolingTrace(scene, *graph, keys);
    }
};

} // namespace

constinit const SceneModel& poolingModel = PoolingModel();

} // namespace attnlab
