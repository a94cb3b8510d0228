#include "core/scene/kinds/multi_head.h"

#include "core/base/limits.h"
#include "core/kernels/algebra.h"
#include "core/scene/kinds/kinds.h"
#include "core/trace/explained/heads.h"
#include "core/trace/explained/linear.h"
#include "core/trace/explained/positions.h"

namespace attnlab {
namespace {

bool isGrouped(const Scene& scene)
{
    return keyHeadsOf(scene) != scene.setting("heads", 1);
}

Axis queryAxisOf(const Scene& scene)
{
    return isGrouped(scene) ? Axis{phrase("dimension of Q")} : Axis{phrase("dimension of Q and K")};
}

Axis keyAxisOf(const Scene& scene)
{
    return isGrouped(scene) ? Axis{phrase("dimension of K")} : Axis{phrase("dimension of Q and K")};
}

constexpr Axis valueAxis{phrase("dimension of V")};

/// From `from` blocks of columns to `to` blocks, by way of one for each of the `heads`.
Matrix regrouped(const Matrix& numbers, int heads, int from, int to)
{
    const int width = numbers.cols() / from;
    Matrix result(numbers.rows(), to * width);
    for (int block = 0; block < to; ++block)
        for (int r = 0; r < numbers.rows(); ++r)
            for (int c = 0; c < width; ++c) {
                const int group = heads / to;
                double sum = 0;
                for (int head = block * group; head < (block + 1) * group; ++head)
                    sum += numbers(r, head * from / heads * width + c);
                result(r, block * width + c) = sum / group;
            }
    return result;
}

} // namespace

int keyHeadsOf(const Scene& scene)
{
    return scene.setting("kv_heads", scene.setting("heads", 1));
}

std::optional<Rotary> rotaryOf(const Scene& scene)
{
    if (!scene.setting<bool>("rotary"))
        return std::nullopt;
    return Rotary{scene.setting("rotary.base", Rotary().base),
                  scene.setting<std::string>("rotary.pairs") == "neighbours", scene.setting("rotary.start", 0)};
}

Axis contextAxis(const Scene& scene)
{
    return isGrouped(scene) ? Axis{phrase("dimension of the contexts")} : valueAxis;
}

std::vector<InputSpec> multiHeadInputs(const Scene& scene, const Extent& input, const Extent& source,
                                       const Extent& output)
{
    const Axis contexts = contextAxis(scene);
    const Extent answering =
        usesVariant(scene, VariantKind::Latent) ? Extent{Axis{phrase("latent dimension")}} : source;
    std::vector<InputSpec> inputs{
        parameterInput("Wq", say("the query projection"), {input, {queryAxisOf(scene)}}),
        parameterInput("Wk", say("the key projection"), {answering, {keyAxisOf(scene)}}),
        parameterInput("Wv", say("the value projection"), {answering, {valueAxis}}),
        {.key = "Wo",
         .description = say("the output projection"),
         .shape = {{contexts}, output},
         .initial = [contexts](const Scene&, const Sizes& sizes) { return identity(sizes.of(contexts)); }},
        optionalVector("bq", say("added after Wq"), {queryAxisOf(scene)}),
        optionalVector("bk", say("added after Wk"), {keyAxisOf(scene)}),
        optionalVector("bv", say("added after Wv"), {valueAxis}),
        optionalVector("bo", say("added after Wo"), scene.inputs.contains("Wo") ? output : Extent{contexts})};
    if (usesVariant(scene, VariantKind::Latent))
        inputs.insert(inputs.begin() + 1,
                      parameterInput("Wlatent", say("compresses each token for the cache"), {source, answering}));
    if (usesVariant(scene, VariantKind::Sinks))
        inputs.insert(inputs.begin(),
                      parameterInput("sinks", say("one more score for each head, which takes weight and gives nothing"),
                                     {{}, {Axis{phrase("number of sinks")}}}));
    return inputs;
}

std::vector<SettingSpec> multiHeadSettings(const Scene& scene)
{
    const int heads = scene.setting("heads", 1);
    std::vector<SettingSpec> settings{
        {"heads", say("heads"), 1, 1, limits::heads, true},
        {"kv_heads", say("key-value heads"), heads, 1, limits::heads, heads > 1},
        {"positions", say("add positions"), false, 0, 0, true},
        {"rotary", say("rotary (RoPE)"), false, 0, 0, true},
        {"rotary.start", say("first position"), 0, 0, 1'000'000, true},
        {"rotary.base", say("base"), Rotary().base, 0, 0, true},
        choiceSetting("rotary.pairs", say("pairs"), {term("pairs", "halves"), term("pairs", "neighbours")}, true)};
    std::ranges::move(variantSettings(scene), std::back_inserter(settings));
    return settings;
}

void finishHeadSizes(const Scene& scene, Sizes& sizes)
{
    const int heads = scene.setting("heads", 1);
    const int keyHeads = keyHeadsOf(scene);
    if (heads % keyHeads != 0)
        refuse("kv_heads is {keyHeads}, but must divide heads, which is {heads}", keyHeads, heads);
    for (const auto& [count, axis] : {std::pair(heads, queryAxisOf(scene)), std::pair(keyHeads, valueAxis)})
        if (sizes.of(axis) % count != 0)
            refuse("{number} {setting} do not divide the {axis}, which is {size}", count,
                   count == heads ? "heads" : "kv_heads", say(axis.name), sizes.of(axis));
    const int width = sizes.of(queryAxisOf(scene)) / heads;
    if (const int given = sizes.of(keyAxisOf(scene)); given != keyHeads * width)
        refuse(
            "Wk has {columns} columns, but needs {needed}: kv_heads is {keyHeads}, and a head has {width} dimensions",
            given, keyHeads * width, keyHeads, width);
    const int contexts = sizes.of(valueAxis) / keyHeads * heads;
    if (sizes.has(contextAxis(scene)) && sizes.of(contextAxis(scene)) != contexts)
        refuse("{input} fits contexts of {numbers} numbers, but the {heads} heads give {contexts}",
               scene.inputs.contains("Wo") ? "Wo" : "bo", sizes.of(contextAxis(scene)), heads, contexts);
    if (const std::optional<Rotary> rotary = rotaryOf(scene)) {
        if (width % 2 != 0)
            refuse("rotary rotates pairs of dimensions, so a head’s dimension must be even, but it is {width}", width);
        if (!(rotary->base >= 1))
            refuse("rotary.base is {base}, but must be at least 1", rotary->base);
    }
    sizes.set(contextAxis(scene), contexts);
    sizes.set(axis::queryWidth, width);
    sizes.set(axis::keyWidth, width);
}

Work<HeadsPass> attendWithHeads(const Scene& scene, Graph& graph, const AttentionOptions& options, Shown asking,
                                Shown answering)
{
    const int heads = scene.setting("heads", 1);
    const int keyHeads = keyHeadsOf(scene);
    answering = explainedLinear(
        graph, answering,
        {"latent",
         {term("value", "latent", "latent vectors"), "c", Role::Plain, graph.keys},
         StageKind::Latent,
         phrase("down-projection"),
         phrase("Compress each token into one short vector, the latent. Keys and values are made from that.")});
    HeadsPass pass;
    pass.values = explainedLinear(graph, answering,
                                  {"v",
                                   {term("value", "values"), "V", Role::Value, graph.keys},
                                   StageKind::Value,
                                   phrase("value projection"),
                                   phrase("The value projection gives each token something to pass on.")});
    co_yield Progress{};
    pass.keys = explainedLinear(graph, answering,
                                {"k",
                                 {term("value", "keys"), "K", Role::Key, graph.keys},
                                 StageKind::Key,
                                 phrase("key projection"),
                                 phrase("The key projection gives each token something to be found by.")});
    co_yield Progress{};
    pass.queries = explainedLinear(graph, asking,
                                   {"q",
                                    {term("value", "queries"), "Q", Role::Query},
                                    StageKind::Query,
                                    phrase("query projection"),
                                    phrase("The query projection gives each token a question to ask.")});
    // They are computed last to first, so that both the forward and the backward stages go Q, K, V.
    std::ranges::reverse(std::span(graph.beforeHeads).last(std::min(sizeOf(graph.beforeHeads), 3)));

    if (const std::optional<Rotary> rotary = rotaryOf(scene))
        std::tie(pass.queries, pass.keys) =
            explainedRotation(graph, *rotary, pass.queries.value.cols() / heads, pass.queries, pass.keys);
    if (heads > 1)
        explainSplit(graph, pass.queries, heads, keyHeads);
    const Projections<double> all{pass.queries.value, pass.keys.value, pass.values.value};
    std::vector<Variable<double>> contexts;
    for (int head = 0; head < heads; ++head) {
        const Projections<double> own = all.ofHead(head, heads, keyHeads);
        Work<Variable<double>> attending = graph.attend(options, own.queries, own.keys, own.values);
        do
            co_yield Progress{head, heads};
        while (attending.advance());
        contexts.push_back(attending.finish());
    }
    pass.contexts = explainedConcatenation(graph, contexts);
    co_return pass;
}

void regroupHeads(Scene& scene, const std::string& key, const Scene& before)
{
    if (key != "heads" && key != "kv_heads")
        return;
    const int heads = before.setting("heads", 1);
    const int from = keyHeadsOf(before);
    int to = key == "heads" ? heads : std::clamp(keyHeadsOf(scene), 1, heads);
    while (heads % to != 0) // on to the next that divides
        to += to > from ? 1 : -1;
    for (const char* input : {"Wk", "Wv", "bk", "bv"})
        if (Matrix* numbers = scene.find(input); numbers != nullptr && from != to)
            *numbers = regrouped(*numbers, heads, from, to);
    if (Matrix* sinks = scene.find("sinks"); sinks != nullptr && key == "heads") {
        const Matrix old = std::exchange(*sinks, Matrix(1, std::clamp(scene.setting("heads", 1), 1, limits::heads)));
        std::copy_n(old.values().begin(), std::min(old.cols(), sinks->cols()), sinks->values().begin());
    }
    scene.settings.erase("kv_heads");
    if (to != heads)
        scene.settings["kv_heads"] = to;
}

} // namespace attnlab
