#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/models/operations/operations.h"
#include "core/scene/axes.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/kinds.h"
#include "core/trace/sheets/attention_sheet.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/sheets/query_sheets.h"

// The toy decoder: the state s is the row of a table for the previous word. It attends, h̃ = tanh([c; s]·Wc),
// and softmax(h̃·Wout) gives the next word.

namespace attnlab {
namespace {

constexpr const char* startWord = "<s>";
constexpr Axis vocabularyAxis{phrase("number of output words"), true};
constexpr int defaultStepLimit = 20;

/// Sets the graph's logits, and returns h̃. Each step is a row.
Variable<double> predictWords(Graph& graph, Variable<double> contexts, Variable<double> states)
{
    graph.group = StageGroup::Output;
    const Variable<double> both = graph.named(joined<double>(graph.tape, {contexts, states}),
                                              {.name = term("value", "joined"), .symbol = "[c; s]"});
    const Variable<double> inner =
        graph.named(graph.linear(both, "Wc"), {.name = term("value", "hidden"), .symbol = "z"});
    const Variable<double> combined =
        graph.named(squashed(graph.tape, inner), {.name = term("value", "combined"), .symbol = "\\tilde{h}"});
    graph.logits = graph.named(
        graph.linear(combined, "Wout"),
        {.name = term("value", "logits"), .symbol = "o", .role = Role::Score, .colLabels = graph.vocabulary});
    return combined;
}

Trace toyDecoderTrace(const Scene& scene, const ToyDecoding& decoding, SiteNumbers numbers)
{
    Site site{.name = "attention",
              .queries = {say("word generated")},
              .keys = {say("source word looked at"), scene.labels("keys", "k")},
              .numbers = std::move(numbers)};
    Walk walk;
    for (int t = 0; t < sizeOf(decoding.steps); ++t) {
        const WordChoice& choice = decoding.steps[t].choice;
        const StagePlan stages =
            joined(joined(attentionStages(scene.attention), {StageKind::Combine}), choiceStages(choice));
        const std::string& word = site.queries.labels.emplace_back(choice.chosen.piece.text);
        walk.steps.push_back({.label = word, .stages = stages, .row = t, .labelStage = sizeOf(stages) - 1});
    }
    walk.fillSheet = [decoding](Sheet& sheet, const Trace& trace, const SheetRequest& request) {
        fillToyDecoderSheet(sheet, decoding, trace.sites[0], request);
        offerDraw(sheet, request.step);
    };
    Trace trace{.sites = {site}, .walks = {walk}, .output = site.queries.labels};
    addDraws(trace, scene, collect(decoding.steps, &ToyStep::choice));
    if (!decoding.stopped && (scene.origin != Origin::Fitted || scene.settings.contains("stop")))
        trace.notice =
            say("The decoder generated no end-of-sequence token within its limit of {steps} steps.", walk.steps.size());
    return trace;
}

class DecoderModel : public SceneModel {
public:
    std::string name() const override { return "decoder"; }

    std::vector<Scene> starters() const override
    {
        const Scene shapes{.title = say("A decoder"),
                           .model = name(),
                           .inputs = {{"keys", {{"one", "two", "three"}, Matrix(3, 2)}},
                                      {"states", {{startWord, "un", "deux"}, Matrix(3, 2)}},
                                      {"Wc", {{}, Matrix(4, 2)}},
                                      {"words", {{"un", "deux", "."}, Matrix(3, 0)}},
                                      {"Wout", {{}, Matrix(2, 3)}}},
                           .settings = {{"stop", "."}}};
        return {drawnScene(shapes, [](const Trace& trace) { return trace.walks[0].steps.size() == 3; })};
    }

    SceneLayout layout(const Scene& scene) const override
    {
        const Extent combined{Axis{phrase("combined dimension")}};
        const Axis contextWidth = scene.inputs.contains("values") ? axis::valueWidth : axis::keyWidth;
        SceneLayout layout{keyAndValueInputs(say("the encoder’s hidden states")),
                           {{"stop", say("end-of-sequence token"), std::string()},
                            {"max_steps", say("step limit"), defaultStepLimit, 1, limits::words}},
                           "keys",
                           {},
                           axis::keys};
        layout.inputs.push_back(tableInput("states", say("the query after each word"),
                                           {{Axis{phrase("number of states"), true}}, {axis::queryWidth}}, Role::Query,
                                           "s"));
        layout.inputs.back().derivedRows = true;
        layout.inputs.push_back(
            parameterInput("Wc", say("combines context and state"), {{contextWidth, axis::queryWidth}, combined}));
        layout.inputs.push_back(
            tableInput("words", say("what the decoder can generate"), {{vocabularyAxis}, {}}, Role::Plain, "word"));
        layout.inputs.back().kind = InputSpec::Kind::Words;
        layout.inputs.push_back(parameterInput("Wout", say("scores each output word"), {combined, {vocabularyAxis}}));
        std::ranges::move(samplingSettings(scene, false), std::back_inserter(layout.settings));
        layout.goals = {"words"};
        return layout;
    }

    void addToGraph(const Scene& scene, Graph& graph) const override
    {
        graph.queries = scene.goal.words;
        graph.vocabulary = scene.inputs.at("words").labels;
        std::vector<int> rows;
        for (int t = 0; t < sizeOf(graph.queries); ++t)
            if (rows.emplace_back(
                    indexOf(scene.inputs.at("states").labels, t == 0 ? startWord : graph.queries[t - 1])) < 0)
                refuse("goal.words: no word can follow {word}, as states has no row for it",
                       inQuotes(graph.queries[t - 1]));
        const Variable<double> states =
            graph.named(gathered(graph.tape, graph.learned.at("states"), rows),
                        {.name = term("value", "queries"), .symbol = "s", .role = Role::Query});
        predictWords(graph, attendToGivenKeys(scene, graph, states).finish(), states);
    }

    void finishSizes(const Scene& scene, Sizes& sizes) const override
    {
        if (sizes.of(vocabularyAxis) == 0)
            refuse("a decoder needs at least one output word");
        if (indexOf(scene.inputs.at("states").labels, startWord) < 0)
            refuse("states needs a row labelled {startWord}, the first query", startWord);
        checkDistinct(scene, "words");
        checkDistinct(scene, "states");
        samplingOf(scene);
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        const Table& states = scene->inputs.at("states");
        ToyDecoding decoding;
        decoding.given = givenInputs(scene);
        decoding.words = scene->inputs.at("words").labels;
        const GivenInputs& given = decoding.given;
        AttentionInputs inputs{given.options, {}, given["keys"], given[given.has("values") ? "values" : "keys"]};
        const Attention<double> attention(scene->attention, states.numbers.cols(), inputs.keys, inputs.values);
        const std::unique_ptr<Graph> graph = computingGraph(scene);
        Attended<double> attended;
        std::string word = startWord;
        for (int t = 0; t < scene->setting("max_steps", defaultStepLimit) && !decoding.stopped; ++t) {
            const int state = indexOf(states.labels, word);
            if (state < 0)
                refuse("the decoder generated {word}, but states has no row for that word", inQuotes(word));
            const Matrix query = states.numbers.middleRows(state, 1);
            inputs.queries.appendRows(query);
            attended.append(attention.attend(query, t, t > 0 ? attended.weights.row(t - 1) : std::span<double>()));
            graph->tape.clear();
            const Matrix combined(predictWords(*graph, {attended.context.span().middleRows(t, 1)}, {query}).value);
            decoding.steps.push_back({state, combined,
                                      chooseWord(Matrix(graph->logits.value), 5, {}, samplingOf(*scene), t,
                                                 [&](int id) { return decoding.words[id]; })});
            word = decoding.steps.back().choice.chosen.piece.text;
            decoding.stopped = word == scene->setting<std::string>("stop");
            co_yield Progress{t};
        }
        co_return toyDecoderTrace(*scene, decoding, decodedSite(std::move(inputs), attended));
    }

    /// An output word, its state's label and the stop word are one word.
    void labelChanged(Scene& scene, const std::string& key, const std::string& from,
                      const std::string& to) const override
    {
        if (key != "words" && key != "states")
            return;
        std::vector<std::string>& twins = scene.inputs.at(key == "words" ? "states" : "words").labels;
        std::ranges::replace(twins, from, to);
        if (scene.setting<std::string>("stop") == from)
            scene.settings["stop"] = to;
    }

    void axisChanged(Scene& scene, const Axis& axis) const override
    {
        if (axis == vocabularyAxis)
            matchStatesToWords(scene);
    }

    /// A stop word that is none of the words is a new name for the old one.
    void settingChanged(Scene& scene, const std::string& key, const Scene& before) const override
    {
        if (key != "stop")
            return;
        const std::string stop(trimmed(scene.setting<std::string>("stop")));
        const std::vector<std::string> words = scene.inputs.at("words").labels;
        scene.settings["stop"] = stop;
        if (const int old = indexOf(words, before.setting<std::string>("stop"));
            old >= 0 && !stop.empty() && !isAmong(stop, words))
            setLabel(scene, "words", old, stop);
        matchStatesToWords(scene);
    }

private:
    /// Every word that can be followed by another has a state.
    static void matchStatesToWords(Scene& scene)
    {
        const Table old = scene.inputs.at("states");
        Table& states = scene.inputs.at("states");
        states = {};
        std::vector<std::string> wanted = scene.inputs.at("words").labels;
        wanted.insert(wanted.begin(), startWord);
        for (const std::string& word : wanted) {
            const int row = indexOf(old.labels, word);
            if (row < 0 && word == scene.setting<std::string>("stop"))
                continue;
            scene.origin = row < 0 ? Origin::Random : scene.origin;
            states.labels.push_back(word);
            states.numbers.appendRows(row >= 0 ? old.numbers.middleRows(row, 1)
                                               : seededVector(1, "states" + word, old.numbers.cols()));
        }
    }
};

} // namespace

constinit const SceneModel& decoderModel = DecoderModel();

} // namespace attnlab
