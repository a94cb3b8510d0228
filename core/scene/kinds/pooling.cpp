#include "core/kernels/algebra.h"
#include "core/models/affine.h"
#include "core/models/operations.h"
#include "core/scene/kinds/kinds.h"
#include "core/trace/sheets/pooling_sheet.h"

namespace attnlab {
namespace {

constexpr const char* poolingWidth = "width of u";

Pooling poolingOf(const Scene& scene)
{
    const Matrix inner = affineOf(scene.numbers("W"), scene.numbers("b"))(scene.numbers("inputs"));
    checkFinite(inner, "h·W + b");
    return {scene.numbers("inputs"), scene.numbers("W"), scene.numbers("b"), scene.numbers("u"), tanhOf(inner), true};
}

Trace poolingTrace(const std::shared_ptr<const Scene>& scene, const Pooling& pooling, const AttendedSite& attended)
{
    const auto fillSheet = [scene, pooling](Sheet& sheet, const Trace& trace, const SheetRequest& request) {
        fillPoolingSheet(sheet, pooling, scene->attention, trace.sites[0], request.key, "word");
    };
    return {.sites = {{.name = "attention",
                       .queries = {"query", {"u"}},
                       .keys = {"word looked at", scene->labels("inputs", "h")},
                       .numbers = attended.numbers}},
            .walks = {{"", {{"pool", poolingStages(scene->attention)}}, fillSheet}},
            .result = attended.contexts};
}

class PoolingModel : public SceneModel {
public:
    std::string name() const override { return "pooling"; }

    std::vector<Scene> starters() const override
    {
        return {drawnScene({.title = "Pooling",
                            .model = name(),
                            .inputs = {{"inputs", {{"one", "two", "three"}, Matrix(3, 2)}},
                                       {"W", {{}, Matrix(2, 2)}},
                                       {"u", {{}, Matrix(1, 2)}}}})};
    }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {
            {tableInput("inputs", "h, one row for each word", {{"number of words"}, {"input width"}}, Role::Value, "h"),
             {.key = "W", .description = "turns a word into a key", .shape = {{"input width"}, {poolingWidth}}},
             {.key = "b",
              .description = "a bias inside the tanh",
              .shape = {{}, {poolingWidth}},
              .initial = [](const Scene&, const Sizes& sizes) { return Matrix(1, sizes.of(poolingWidth)); }},
             {.key = "u",
              .description = "the query, a learned parameter",
              .shape = {{}, {poolingWidth}},
              .role = Role::Query}},
            {},
            "inputs",
            axis::queries,
            "number of words",
            false,
            {"result"}};
    }

    void addToGraph(const Scene& scene, Graph& graph) const override
    {
        graph.queries = {"u"};
        graph.keys = scene.labels("inputs", "h");
        const Variable<double> words = graph.learned.at("inputs");
        const Variable<double> inner =
            graph.named(graph.linear(words, "W", "b"), {.name = "hidden", .symbol = "z", .rowLabels = graph.keys});
        const Variable<double> keys = graph.named(
            squashed(graph.tape, inner), {.name = "keys", .symbol = "k", .role = Role::Key, .rowLabels = graph.keys});
        graph.result = graph.attend(scene.attention, graph.learned.at("u"), keys, words);
    }

    void finishSizes(const Scene& /*scene*/, Sizes& sizes) const override
    {
        sizes.set(axis::queries, 1);
        sizes.set(axis::queryWidth, sizes.of(poolingWidth));
        sizes.set(axis::keyWidth, sizes.of(poolingWidth));
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        const Pooling pooling = poolingOf(*scene);
        const AttentionInputs inputs{givenInputs(scene).options, pooling.query, pooling.keys, pooling.states};
        Work<AttendedSite> attending = attendSite(inputs);
        const AttendedSite attended = co_await attending;
        co_return poolingTrace(scene, pooling, attended);
    }
};

} // namespace

constinit const SceneModel& poolingModel = PoolingModel();

} // namespace attnlab
