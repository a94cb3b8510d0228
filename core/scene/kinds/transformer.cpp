#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/split.h"
#include "core/models/operations/operations.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/hand_sized_network.h"
#include "core/scene/kinds/kinds.h"
#include "core/trace/sheets/router_sheet.h"

// One transformer block, small enough to check by hand. It runs on the network that runs the trained models.

namespace attnlab {
namespace {

constexpr Axis blockVocabularyAxis{phrase("vocabulary size"), true};
constexpr Axis streamAxis{phrase("model dimension")};
constexpr Axis expertAxis{phrase("number of experts")};

const char* offKey(Sublayer sublayer)
{
    return sublayer == Sublayer::FeedForward ? "feed_forward_off" : "attention_off";
}

std::string blockNotice(const Scene& scene)
{
    const auto norm = scene.setting<std::string>("norm", "layer");
    std::vector<std::string> idle;
    for (const std::string key : {"gain1", "shift1", "gain2", "shift2"})
        if (scene.inputs.contains(key) && (norm == "none" || (norm == "rms" && key.starts_with("shift"))))
            idle.push_back(key);
    return idle.empty() ? "" : say("With the norm {norm}, these play no part: {list}.", inQuotes(norm), listed(idle));
}

/// Labels the blocks that live in the residual stream's space. Names past its dimensions are left out.
void nameDimensions(Sheet& sheet, std::vector<std::string> names)
{
    static const std::set<std::string> inStream{"embeddings", "words", "positions", "placed",
                                                "fed",        "last",  "Wo",        "W2"};
    if (names.empty())
        return;
    names.resize(sheet.block("words").numbers.cols());
    for (Block& block : sheet.blocks)
        if (inStream.contains(block.id) || block.id.ends_with("/normed") || block.id.ends_with("/sum") ||
            block.id.ends_with("/result"))
            block.colLabels = names;
        else if (block.id == "W1" || block.id == "Wout")
            block.rowLabels = names;
}

void offerSublayerSwitches(Sheet& sheet)
{
    for (const Sublayer sublayer : {Sublayer::SelfAttention, Sublayer::FeedForward})
        sheet.actions[sublayerName(sublayer)] = {
            say("Ablate or restore a sublayer"),
            [key = offKey(sublayer)](Scene& scene) { setSetting(scene, key, !scene.setting<bool>(key)); }};
}

Trace blockTrace(const std::shared_ptr<const HandSizedNetwork>& model, NetworkRun<double> run)
{
    const Scene& scene = *model->scene;
    const auto traced = std::make_shared<TracedNetwork<double>>();
    traced->vocabulary = scene.labels("embeddings", "word");
    const auto wordsOf = [&](const std::vector<int>& ids) {
        return collect(ids, [&](int id) { return traced->vocabulary[id]; });
    };
    traced->decoded = wordsOf(run.decoderInput);
    traced->output = wordsOf(run.output());
    traced->network = {model, &model->network};
    traced->run = std::make_shared<const NetworkRun<double>>(std::move(run));
    traced->given = givenInputs(model->scene);
    traced->heads = model->network.allHeads();
    traced->label = [](int /*previous*/, const Piece& piece) { return piece.text; };
    for (const HeadId id : traced->heads) {
        Site site =
            nextHeadSite(*traced, [&](Part, const std::vector<int>& ids) { return SiteAxis{.labels = wordsOf(ids)}; });
        site.name = fmt::format("head-{}", id.head + 1);
        site.title = say("head {head}", id.head + 1);
        site.part.clear();
        traced->sites.push_back(std::move(site));
    }
    if (traced->routes())
        traced->sites.push_back(routerSite(traced));
    Trace trace{.notice = blockNotice(scene),
                .sites = traced->sites,
                .output = traced->output,
                .result = traced->run->state.streams.at(Part::Decoder).back()};
    checkFinite(*trace.result, say("the result"));
    trace.siteFollowsStage = traced->routes();
    addDraws(trace, scene, traced->run->written);
    const std::vector<std::string> dimensions = splitAtAny(scene.setting<std::string>("dimension_names"), " \t\r\n");
    addNetworkWalks<double>(trace, traced,
                            [dimensions](Sheet& sheet, SublayerId, int, const std::vector<std::string>&) {
                                offerSublayerSwitches(sheet);
                                nameDimensions(sheet, dimensions);
                            });
    return trace;
}

Work<NetworkRun<double>> runBlock(std::shared_ptr<const HandSizedNetwork> model)
{
    const Scene& scene = *model->scene;
    const std::vector<std::string> known = scene.labels("embeddings", "word");
    WritingOptions options;
    options.steps = scene.setting("max_steps", 0);
    options.name = [&known](int id) { return known[id]; };
    options.sampling = samplingOf(scene);
    for (const SublayerId id : model->network.allSublayers())
        if (scene.setting<bool>(offKey(id.sublayer)))
            options.whatIfs.sublayersOff.insert(id);
    const auto prompt =
        collect(scene.inputs.at("prompt").labels, [&](const std::string& word) { return indexOf(known, word); });
    Work<NetworkRun<double>> running = runNetwork(model->network, prompt, options);
    co_return co_await running;
}

/// The prompt and then the goal's words but the last or, with another goal, what the block itself writes.
std::vector<int> wordsReadForGoal(const std::shared_ptr<const Scene>& scene, const std::vector<std::string>& known)
{
    if (scene->goal.words.empty())
        return runBlock(std::make_shared<const HandSizedNetwork>(scene)).finish().decoderInput;
    if (scene->goal.words.size() > 1 && !scene->attention.mask.causal)
        refuse("goal.words: generating more than one token needs the causal mask, mask.causal");
    std::vector<std::string> words = scene->inputs.at("prompt").labels;
    words.insert(words.end(), scene->goal.words.begin(), scene->goal.words.end() - 1);
    return collect(words, [&](const std::string& word) { return indexOf(known, word); });
}

/// Returns the stream after it.
Variable<double> addSublayerToGraph(const Scene& scene, const Network<double>& network, Graph& graph, Sublayer sublayer,
                                    Variable<double> x)
{
    const bool feeds = sublayer == Sublayer::FeedForward;
    graph.group = groupOf(sublayer);
    const Attend<double> attend = [&](const AttentionLayer<double>&, Variable<double> read) {
        AttentionOptions options = network.headOptions({Part::Decoder}, 0, x.rows(), x.rows(), {});
        options.sinks = network.options->sinks; // of every head
        return attendWithHeads(scene, graph, options, {read}, {read}).finish().contexts.value;
    };
    const std::map<BlockValue, GraphNode> names{
        {BlockValue::Normed, {term("value", "normed", "normalized"), feeds ? "n′" : "n"}},
        {BlockValue::Projected, {term("value", "added"), "a"}},
        {BlockValue::Hidden, {term("value", "hidden"), "u"}},
        {BlockValue::Activated, {term("value", "activated"), "z"}},
        {BlockValue::RouterScores, {term("value", "router scores"), "r", Role::Score}},
        {BlockValue::Routed, {term("value", "routing", "experts’ weights"), "w"}},
        {BlockValue::Fed, {term("value", "added"), "f"}},
        {BlockValue::Sum, {term("value", "sum"), feeds ? "s′" : "s"}},
        {BlockValue::Stream, {term("value", "stream", "residual stream"), feeds ? "y" : "h"}},
        {BlockValue::NormedSum, {term("value", "stream", "residual stream"), feeds ? "y" : "h"}}};
    const std::map<BlockValue, const char*> ofExperts{
        {BlockValue::ExpertHidden, "u"}, {BlockValue::ExpertActivated, "z"}, {BlockValue::ExpertOutput, "f"}};
    int expert = 0;
    return network.decoder.pass(graph.tape, 0, sublayer, x, attend, scene.setting<bool>(offKey(sublayer)),
                                [&](BlockValue what, Variable<double> value) {
                                    if (names.contains(what))
                                        graph.named(value, names.at(what));
                                    expert += what == BlockValue::ExpertHidden ? 1 : 0;
                                    if (ofExperts.contains(what))
                                        graph.named(value, {{fmt::format("{}{}", ofExperts.at(what), expert)},
                                                            fmt::format("{}^{{({})}}", ofExperts.at(what), expert)});
                                });
}

class TransformerSceneModel : public SceneModel {
public:
    std::string name() const override { return "transformer"; }
    ScoreKind defaultScore() const override { return "scaled-dot"; }
    bool comparesScores() const override { return false; }

    std::vector<Scene> starters() const override
    {
        const auto sized = [](int rows, int cols) { return Table{{}, Matrix(rows, cols)}; };
        return {drawnScene({.title = say("A transformer block"),
                            .model = name(),
                            .inputs = {{"embeddings", {{"one", "two", "three"}, Matrix(3, 4)}},
                                       {"prompt", {{"one", "two"}, Matrix(2, 0)}},
                                       {"Wq", sized(4, 2)},
                                       {"Wk", sized(4, 2)},
                                       {"Wv", sized(4, 2)},
                                       {"Wo", sized(2, 4)},
                                       {"W1", sized(4, 3)},
                                       {"W2", sized(3, 4)}},
                            .settings = {{"max_steps", 2}},
                            .attention = {.mask = {.causal = true}}})};
    }

    SceneLayout layout(const Scene& scene) const override
    {
        const Extent stream{streamAxis};
        const Extent hidden{Axis{phrase("MLP dimension")}};
        SceneLayout layout{
            {tableInput("embeddings", say("the embedding matrix: a vector for each token"),
                        {{blockVocabularyAxis}, stream}, Role::Plain, "word"),
             tableInput("prompt", say("the tokens that it reads"), {{axis::words}, {}}, Role::Plain, "word")},
            multiHeadSettings(scene),
            "prompt",
            axis::words,
            axis::words};
        layout.inputs.back().kind = InputSpec::Kind::Words;
        std::ranges::move(multiHeadInputs(scene, stream, stream, stream), std::back_inserter(layout.inputs));
        const int experts = expertCount(scene);
        if (experts > 0)
            layout.inputs.push_back(
                parameterInput("Wrouter", say("scores the experts for each token"), {stream, {expertAxis}}));
        for (int e = 0; e < std::max(experts, 1); ++e) {
            const std::string owner = experts > 0 ? expertKey(e, "") : "";
            layout.inputs.insert(
                layout.inputs.end(),
                {parameterInput(owner + "W1", say("into the feed-forward network (MLP)"), {stream, hidden}),
                 optionalVector(owner + "b1", say("added after W1"), hidden),
                 parameterInput(owner + "W2", say("out of the feed-forward network (MLP)"), {hidden, stream}),
                 optionalVector(owner + "b2", say("added after W2"), stream)});
        }
        layout.inputs.insert(
            layout.inputs.end(),
            {optionalVector("gain1", say("of the first LayerNorm or RMSNorm"), stream, 1),
             optionalVector("shift1", say("of the first LayerNorm or RMSNorm"), stream),
             optionalVector("gain2", say("of the second LayerNorm or RMSNorm"), stream, 1),
             optionalVector("shift2", say("of the second LayerNorm or RMSNorm"), stream),
             {.key = "Wout",
              .description = say("gives each token a logit, in place of the embedding matrix"),
              .shape = {stream, {blockVocabularyAxis}},
              .initial = [](const Scene& now, const Sizes&) { return now.numbers("embeddings").transposed(); }}});
        layout.settings.insert(
            layout.settings.end(),
            {{"max_steps", say("tokens to generate"), 0, 0, limits::words, true},
             {"stop", say("end-of-sequence token"), std::string()},
             choiceSetting("norm", say("normalization"),
                           {term("norm", "layer", "LayerNorm"), term("norm", "rms", "RMSNorm"), term("norm", "none")}),
             {"dimension_names", say("names of the dimensions"), std::string()},
             {"epsilon", say("ε of the normalization"), usualEpsilon},
             {"norm_first", say("normalize first (pre-norm)"), true},
             choiceSetting("activation", say("activation"),
                           {term("activation", "relu", "ReLU"), term("activation", "gelu", "GELU")}),
             {offKey(Sublayer::SelfAttention), say("ablate attention"), false},
             {offKey(Sublayer::FeedForward), say("ablate the MLP"), false}});
        std::ranges::move(samplingSettings(scene, false), std::back_inserter(layout.settings));
        layout.goals = {"looks", "result", "words"};
        return layout;
    }

    void addToGraph(const Scene& scene, Graph& graph) const override
    {
        const std::shared_ptr<const Scene> borrowed(std::shared_ptr<const Scene>(), &scene);
        const Network<double>& network =
            graph.tape.keep(std::make_shared<const HandSizedNetwork>(borrowed, &graph))->network;
        graph.vocabulary = scene.labels("embeddings", "word");
        const std::vector<int> ids = wordsReadForGoal(borrowed, graph.vocabulary);
        graph.keys = graph.queries = collect(ids, [&](int id) { return graph.vocabulary[id]; });
        const Embedded<double> embedded = network.decoder.embedPart(graph.tape, ids, {}, 0, sizeOf(ids));
        graph.named(embedded.words, {term("value", "embedding"), network.decoder.addsPositions() ? "e" : "x"});
        graph.result = graph.named(embedded.stream, {term("value", "with position"), "x"});
        for (const Sublayer sublayer : network.decoder.sublayers())
            graph.result = addSublayerToGraph(scene, network, graph, sublayer, graph.result);
        graph.group = StageGroup::Output;
        if (const int count = sizeOf(scene.goal.words); count > 0)
            graph.logits =
                graph.named(mapped(graph.tape, network.output, graph.result.middleRows(sizeOf(ids) - count, count)),
                            {term("value", "logits"), "o", Role::Score, scene.goal.words, graph.vocabulary});
    }

    void finishSizes(const Scene& scene, Sizes& sizes) const override
    {
        finishHeadSizes(scene, sizes);
        if (const int contexts = sizes.of(contextAxis(scene));
            !scene.inputs.contains("Wo") && contexts != sizes.of(streamAxis))
            refuse("Wo is needed: the heads give {numbers} numbers, which cannot be added to embeddings of {dimension}",
                   contexts, sizes.of(streamAxis));
        if (const int experts = expertCount(scene); experts > 0 && sizes.of(expertAxis) != experts)
            refuse("Wrouter has {columns} columns, but needs one for each of the {experts} experts",
                   sizes.of(expertAxis), experts);
        checkDistinct(scene, "embeddings");
        const std::vector<std::string> known = scene.labels("embeddings", "word");
        const auto requireKnown = [&](const char* key, const std::string& word) {
            if (!isAmong(word, known))
                refuse("{key}: {word} is not among the labels of embeddings: {known}", key, inQuotes(word),
                       shortened(listed(known), 200));
        };
        for (const std::string& word : scene.inputs.at("prompt").labels)
            requireKnown("prompt", word);
        if (const auto stop = scene.setting<std::string>("stop"); !stop.empty())
            requireKnown("stop", stop);
        const int steps = scene.setting("max_steps", 0);
        if (sizes.of(axis::words) == 0)
            refuse("prompt is empty, but needs at least one token");
        if (sizes.of(axis::words) + steps > limits::words)
            refuse("prompt and max_steps come to {words} tokens, past the limit of {limit}",
                   sizes.of(axis::words) + steps, limits::words);
        if (steps > 0 && !scene.attention.mask.causal)
            refuse("max_steps is {steps}, but generating needs the causal mask, mask.causal", steps);
        if (scene.attention.window.kind != Window::Kind::None)
            refuse("window: a transformer scene has no local window");
        if (const double epsilon = scene.setting("epsilon", usualEpsilon); epsilon < 0)
            refuse("epsilon is {epsilon}, but cannot be negative", epsilon);
        samplingOf(scene);
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        const auto model = std::make_shared<const HandSizedNetwork>(scene);
        Work<NetworkRun<double>> running = runBlock(model);
        co_return blockTrace(model, co_await running);
    }

    void labelChanged(Scene& scene, const std::string& key, const std::string& from,
                      const std::string& to) const override
    {
        if (key != "embeddings")
            return;
        std::ranges::replace(scene.inputs.at("prompt").labels, from, to);
        if (scene.setting<std::string>("stop") == from)
            scene.settings["stop"] = to;
    }

    /// A new place in the prompt, or one whose word has gone, gets the first word.
    void axisChanged(Scene& scene, const Axis& /*axis*/) const override
    {
        const std::vector<std::string> known = scene.labels("embeddings", "word");
        for (std::string& word : scene.inputs.at("prompt").labels)
            if (!known.empty() && !isAmong(word, known))
                word = known.front();
        if (!isAmong(scene.setting<std::string>("stop"), known))
            scene.settings.erase("stop");
    }

    void settingChanged(Scene& scene, const std::string& key, const Scene& before) const override
    {
        regroupHeads(scene, key, before);
        if (key == "max_steps" && scene.setting("max_steps", 0) > 0)
            scene.attention.mask.causal = true;
    }
};

} // namespace

constinit const SceneModel& transformerModel = TransformerSceneModel();

} // namespace attnlab
