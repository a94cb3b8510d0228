#include "core/kernels/algebra.h"
#include "core/scene/models/pooling_sheet.h"
#include "core/scene/models/units.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"

namespace attnlab {
namespace {

constexpr const char* poolingWidth = "width of u";

class PoolingModel : public SceneModel {
public:
    std::string name() const override { return "pooling"; }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {{{"inputs",
                  "h, one row for each word",
                  InputSpec::Kind::Table,
                  {{"number of words"}, {"input width"}},
                  Role::Value,
                  "h"},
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
                "number of words"};
    }

    void finishSizes(const Scene& /*scene*/, Sizes& sizes) const override
    {
        sizes.set(axis::queries, 1);
        sizes.set(axis::queryWidth, sizes.of(poolingWidth));
        sizes.set(axis::keyWidth, sizes.of(poolingWidth));
    }

    Trace evaluate(const std::shared_ptr<const Scene>& scene, const Environment& environment) const override
    {
        Pooling pooling{
            scene->numbers("inputs"), scene->numbers("W"), scene->numbers("b"), scene->numbers("u"), {}, true};
        const Matrix inner = affine(pooling.states, pooling.weights, pooling.bias);
        checkFinite(inner, "h·W + b");
        pooling.keys = tanhOf(inner);
        const Attention<double> attention(scene->attention, pooling.query.cols(), pooling.keys, pooling.states);
        // Not within the braces: GCC 12 destroys a partly listed member twice if a later one throws.
        Attended<double> numbers = attention.attend(pooling.query, 0, {}, environment.stop);
        Trace trace;
        trace.sites = {{.name = "attention",
                        .queries = {"query", {"u"}},
                        .keys = {"word looked at", scene->labels("inputs", "h")},
                        .numbers = std::move(numbers)}};
        trace.result = trace.sites[0].numbers.context;
        trace.walks = {{"",
                        {{"pool", poolingStages(scene->attention)}},
                        [scene, pooling](const Trace& t, const SheetRequest& request) {
                            return poolingSheet(pooling, scene->attention, t.sites[0], request, "word");
                        }}};
        return trace;
    }
};

} // namespace

std::vector<std::string> poolingStages(const AttentionOptions& options, const std::vector<std::string>& later)
{
    std::vector<std::string> stages = attentionStages(options, later);
    stages.insert(stages.begin(), "project");
    return stages;
}

Sheet poolingSheet(const Pooling& pooling, const AttentionOptions& options, const Site& site,
                   const SheetRequest& request, const std::string& item)
{
    Sheet sheet = startSheet(site, 0, request);
    sheet.title = "Pool";
    sheet.opening = fmt::format("The query u is a parameter. Which {} does it favour?", item);
    sheet.contextIndex.clear();
    const auto inputNamed = [&](const char* key) { return pooling.editable ? std::optional(Cell{key}) : std::nullopt; };
    for (const auto& [key, numbers] : {std::pair("W", &pooling.weights), std::pair("b", &pooling.bias)})
        if (!numbers->empty() && pooling.editable)
            sheet.addInput(key, key, "", *numbers);
        else if (!numbers->empty())
            sheet.addFixed(key, key, "", *numbers);
    sheet.add({.id = slot::query,
               .caption = "query",
               .symbol = "u",
               .role = Role::Query,
               .lane = Lane::Head,
               .numbers = pooling.query,
               .input = inputNamed("u")});
    sheet.add({.id = slot::values,
               .caption = item,
               .symbol = "h",
               .role = Role::Value,
               .lane = Lane::Column,
               .numbers = pooling.states,
               .input = inputNamed("inputs")});
    sheet.add(
        {.id = slot::keys,
         .caption = "key",
         .symbol = "u",
         .role = Role::Key,
         .lane = Lane::Column,
         .numbers = pooling.keys,
         .stage = sheet.addStage({"project",
                                  fmt::format("Pass each {} through one layer, to get its key.", item),
                                  {slot::keys, sheet.key}}),
         .formula = fmt::format("\\key{{u_j}} = \\op{{tanh}}(\\value{{h_j}}W{})", pooling.bias.empty() ? "" : " + b"),
         .from = slot::values,
         .derive = layerDerivation(slot::keys, {{slot::values}, "W", "b", "tanh"})});
    addAttention(sheet, options, site, 0, item + " vectors");
    sheet.stages.back().sentence = fmt::format("Add them up: one vector now stands for all the {}s.", item);
    return sheet;
}

const SceneModel& poolingModel()
{
    static const PoolingModel model;
    return model;
}

} // namespace attnlab
