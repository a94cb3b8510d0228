#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/scene/axes.h"
#include "core/scene/models/units.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"

// The toy decoder: the state s is the row of a table for the previous word. It attends, h̃ = tanh([c; s]·Wc),
// and softmax(h̃·Wout) gives the next word.

namespace attnlab {
namespace {

constexpr const char* startWord = "<s>";
constexpr const char* vocabularyAxis = "number of output words";
constexpr int defaultStepLimit = 20;

struct DecodedStep {
    int state = 0; ///< the row of `states`
    Matrix combined;
    Matrix logits;
    int word = 0;
};

int indexOfLabel(const std::vector<std::string>& labels, const std::string& label)
{
    const auto found = std::find(labels.begin(), labels.end(), label);
    return found == labels.end() ? -1 : static_cast<int>(found - labels.begin());
}

void checkDistinct(const Scene& scene, const char* key)
{
    std::set<std::string> seen;
    for (const std::string& label : scene.inputs.at(key).labels)
        if (!seen.insert(label).second)
            refuse("{} has {} twice", key, inQuotes(label));
}

std::vector<DecodedStep> decode(const Scene& scene, Attended<double>& numbers, const std::stop_token& stop)
{
    const Table& states = scene.inputs.at("states");
    const std::vector<std::string>& words = scene.inputs.at("words").labels;
    const Attention<double> attention(scene.attention, states.numbers.cols(), scene.numbers("keys"), valuesOf(scene));
    std::vector<DecodedStep> steps;
    int state = indexOfLabel(states.labels, startWord);
    for (int t = 0; t < scene.setting("max_steps", defaultStepLimit); ++t) {
        if (state < 0)
            refuse("the decoder wrote {}, but states has no row for that word", inQuotes(words[steps.back().word]));
        const Matrix query = states.numbers.middleRows(state, 1);
        const Attended<double> attended =
            attention.attend(query, t, t > 0 ? numbers.weights.row(t - 1) : std::span<double>(), stop);
        numbers.append(attended);

        const Matrix inner = product(sideBySide(attended.context, query), scene.numbers("Wc"));
        checkFinite(inner, "[c; s]·Wc");
        DecodedStep& step = steps.emplace_back(DecodedStep{state, tanhOf(inner)});
        step.logits = product(step.combined, scene.numbers("Wout"));
        checkFinite(step.logits, "h̃·Wout");
        step.word = argMax(step.logits.values());
        if (words[step.word] == scene.setting<std::string>("stop"))
            break;
        state = indexOfLabel(states.labels, words[step.word]);
    }
    return steps;
}

ShownChoices toyPrediction(const Scene& scene, const DecodedStep& step, bool last)
{
    const std::vector<std::string>& words = scene.inputs.at("words").labels;
    const std::string word = inQuotes(words[step.word]);
    const Matrix probabilities = softmaxOf(step.logits);
    ShownChoices prediction{.layer = {{"combined"}, "Wout"}, .columns = likeliestChoices(probabilities.values())};
    prediction.sentence = words[step.word] == scene.setting<std::string>("stop")
                              ? "The likeliest word is the stop word, " + word + ". Decoding ends."
                          : last ? "Write " + word + ". The step limit ends the decoding."
                                 : "Write the likeliest word, " + word + ". It picks the next query.";
    const int count = sizeOf(prediction.columns);
    prediction.logits = prediction.probabilities = Matrix(1, count);
    prediction.hiddenChoices = sizeOf(words) - count;
    for (int i = 0; i < count; ++i) {
        const int column = prediction.columns[i];
        prediction.labels.push_back(words[column]);
        prediction.logits(0, i) = step.logits(0, column);
        prediction.probabilities(0, i) = probabilities(0, column);
        if (column == step.word)
            prediction.chosen = i;
    }
    return prediction;
}

Sheet decoderSheet(const Scene& scene, const Site& site, const std::vector<DecodedStep>& steps,
                   const SheetRequest& request)
{
    const int t = request.step;
    const DecodedStep& step = steps[t];
    Sheet sheet = startSheet(site, t, request);
    sheet.add({.id = slot::query,
               .caption = "query",
               .symbol = "s",
               .index = std::to_string(t + 1),
               .role = Role::Query,
               .lane = Lane::Head,
               .numbers = scene.numbers("states").middleRows(step.state, 1),
               .note = t == 0 ? "at the start" : "after " + inQuotes(site.queries.labels[t - 1]),
               .input = Cell{"states", step.state, 0}});
    addKeysAndValues(sheet, scene, "h");
    addAttention(sheet, scene.attention, site, t, scene.inputs.contains("values") ? "values" : "states");

    sheet.addInput("Wc", "W", "c", scene.numbers("Wc"));
    sheet.addInput("Wout", "W", "\\op{out}", scene.numbers("Wout"));
    const LayerOperands combine{{slot::context, slot::query}, "Wc", "", "tanh"};
    sheet.add({.id = "combined",
               .caption = "context and state combined",
               .symbol = "\\tilde{h}",
               .lane = Lane::Foot,
               .numbers = step.combined,
               .stage = sheet.addStage({"combine", "Combine the context with the decoder’s state.", {"combined"}}),
               .formula = "\\tilde{h} = " + layerFormula(sheet, combine),
               .from = slot::context,
               .derive = layerDerivation("combined", combine)});
    const int predicted = addPrediction(sheet, toyPrediction(scene, step, t + 1 == sizeOf(steps))).stage;
    sheet.output.emplace();
    for (int i = 0; i <= t; ++i)
        sheet.output->push_back({site.queries.labels[i], i == t ? predicted : -1});
    return sheet;
}

class DecoderModel : public SceneModel {
public:
    std::string name() const override { return "decoder"; }

    SceneLayout layout(const Scene& scene) const override
    {
        const Extent combined{"combined width"};
        const char* contextWidth = scene.inputs.contains("values") ? axis::valueWidth : axis::keyWidth;
        SceneLayout layout{
            keyAndValueInputs("the encoder’s states"),
            {{"stop", "stop word", std::string()}, {"max_steps", "step limit", defaultStepLimit, 1, limits::words}},
            "keys",
            "",
            axis::keys};
        layout.inputs.push_back({"states",
                                 "the query after each word",
                                 InputSpec::Kind::Table,
                                 {{"number of states"}, {axis::queryWidth}},
                                 Role::Query,
                                 "s",
                                 nullptr,
                                 true});
        layout.inputs.push_back({.key = "Wc",
                                 .description = "combines context and state",
                                 .shape = {{contextWidth, axis::queryWidth}, combined}});
        layout.inputs.push_back({"words",
                                 "what the decoder can write",
                                 InputSpec::Kind::Words,
                                 {{vocabularyAxis}, {}},
                                 Role::Plain,
                                 "word"});
        layout.inputs.push_back(
            {.key = "Wout", .description = "scores each output word", .shape = {combined, {vocabularyAxis}}});
        return layout;
    }

    void finishSizes(const Scene& scene, Sizes& sizes) const override
    {
        if (sizes.of(vocabularyAxis) == 0)
            refuse("a decoder needs at least one output word");
        if (indexOfLabel(scene.inputs.at("states").labels, startWord) < 0)
            refuse("states needs a row labelled {}, the first query", startWord);
        checkDistinct(scene, "words");
        checkDistinct(scene, "states");
    }

    Trace evaluate(const std::shared_ptr<const Scene>& scene, const Environment& environment) const override
    {
        Site site{.name = "attention",
                  .queries = {"word written"},
                  .keys = {"source word looked at", scene->labels("keys", "k")}};
        std::vector<DecodedStep> steps = decode(*scene, site.numbers, environment.stop);
        const std::vector<std::string> stages = attentionStages(scene->attention, {"combine", "predict"});
        Walk walk;
        for (int t = 0; t < sizeOf(steps); ++t) {
            const std::string& word = scene->inputs.at("words").labels[steps[t].word];
            site.queries.labels.push_back(word);
            walk.steps.push_back({.label = word, .stages = stages, .row = t, .labelStage = sizeOf(stages) - 1});
        }
        Trace trace{.output = site.queries.labels};
        if (site.queries.labels.back() != scene->setting<std::string>("stop"))
            trace.notice = fmt::format("The decoder wrote no stop word within its limit of {} steps.", steps.size());
        walk.makeSheet = [scene, steps = std::move(steps)](const Trace& t, const SheetRequest& request) {
            return decoderSheet(*scene, t.sites[0], steps, request);
        };
        trace.sites.push_back(std::move(site));
        trace.walks.push_back(std::move(walk));
        return trace;
    }

    /// An output word, its state's label and the stop word are one word.
    void labelChanged(Scene& scene, const std::string& key, const std::string& from,
                      const std::string& to) const override
    {
        if (key != "words" && key != "states")
            return;
        std::vector<std::string>& twins = scene.inputs.at(key == "words" ? "states" : "words").labels;
        std::replace(twins.begin(), twins.end(), from, to);
        if (scene.setting<std::string>("stop") == from)
            scene.settings["stop"] = to;
    }

    void axisChanged(Scene& scene, const std::string& axis) const override
    {
        if (axis == vocabularyAxis)
            matchStatesToWords(scene);
    }

    void settingChanged(Scene& scene, const std::string& key) const override
    {
        if (key == "stop")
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
            const int row = indexOfLabel(old.labels, word);
            if (row < 0 && word == scene.setting<std::string>("stop"))
                continue;
            states.labels.push_back(word);
            states.numbers.appendRows(row >= 0 ? old.numbers.middleRows(row, 1)
                                               : seededVector(1, "states" + word, old.numbers.cols()));
        }
    }
};

} // namespace

const SceneModel& decoderModel()
{
    static const DecoderModel model;
    return model;
}

} // namespace attnlab
