#include "core/base/names.h"
#include "core/models/translator.h"
#include "core/scene/models/trained_traces.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"
#include "core/trace/working.h"

#include <numeric>

namespace attnlab {
namespace {

/// A translation with what its sheets need.
struct TracedTranslation {
    std::shared_ptr<const Translator> model;
    Translation translation;
    AttentionOptions options;
    std::vector<std::string> source; ///< readable pieces
    std::vector<std::string> output;
};

/// Later steps follow from the change, so what was forced in them is dropped.
void forgetAfter(Scene& scene, int step)
{
    std::erase_if(scene.forced.words, [&](const auto& entry) { return entry.first > step; });
    std::erase_if(scene.forced.weights, [&](const auto& entry) { return entry.first > step; });
}

/// Setting one weight scales the others, so that the row still sums to 1.
void makeWeightsForcible(Block& weights, int step)
{
    const std::vector<double> before(weights.numbers.values().begin(), weights.numbers.values().end());
    weights.force = [before, step](Scene& scene, int key, int /*col*/, double value) {
        if (value < 0 || value > 1)
            refuse("a weight lies between 0 and 1");
        std::vector<double> row = before;
        row[key] = 0;
        const double others = std::accumulate(row.begin(), row.end(), 0.0);
        for (double& weight : row)
            weight = (1 - value) * (others > 0 ? weight / others : 1.0 / std::max(sizeOf(row) - 1, 1));
        row[key] = value;
        forgetAfter(scene, step);
        scene.forced.weights[step] = row;
    };
}

void markWeightsForced(Sheet& sheet)
{
    Block& weights = sheet.block(slot::weights);
    weights.note = "forced by hand";
    weights.formula = "\\weight{α}";
    weights.masked = {};
    weights.derive = [](Working& working, int row, int col) {
        return Derivation{textTex("forced: ") + working.sheet().block(slot::weights).cellTex(row, col)};
    };
    sheet.stages[weights.stage].sentence = "These weights were set by hand, not computed from the scores.";
}

Block stateBlock(const std::string& id, const FloatMatrix& state, int number, const TranslatorDesign& design)
{
    const std::string extra = design.wiring == Wiring::Bahdanau ? fmt::format("\\context{{c_{{{}}}}}", number)
                              : design.inputFeeding             ? fmt::format("\\tilde{{h}}_{{{}}}", number - 1)
                                                                : "";
    const std::string word = fmt::format("y_{{{}}}", number - 1);
    const std::string rule = number == 0 ? "[\\key{f_S}; \\key{b_1}]"
                                         : fmt::format("\\op{{GRU}}(\\query{{s_{{{}}}}}, {})", number - 1,
                                                       extra.empty() ? word : "[" + word + "; " + extra + "]");
    return {.id = id,
            .caption = "state",
            .symbol = "s",
            .index = std::to_string(number),
            .role = Role::Query,
            .lane = Lane::Head,
            .numbers = widened(state),
            .derive = [id, rule](Working& working, int row, int col) {
                return Derivation{
                    fmt::format("{} = {}_{{{}}}", working.sheet().block(id).cellTex(row, col), rule, col + 1)};
            }};
}

void addBottleneck(Sheet& sheet, const DecoderStep& step)
{
    const int last = sizeOf(sheet.keyLabels) - 1;
    sheet.add(
        {.id = slot::context,
         .caption = "context",
         .symbol = "c",
         .role = Role::Context,
         .lane = Lane::Total,
         .numbers = widened(step.attended.context),
         .stage = sheet.addStage({"context",
                                  "Without attention, every step gets the same context: the encoder’s final state.",
                                  {slot::context}}),
         .from = slot::keys,
         .derive = [last, half = step.attended.context.cols() / 2](Working& working, int, int col) {
             const Cell origin{slot::keys, col < half ? last : 0, col};
             working.uses(origin);
             return Derivation{working.sheet().block(slot::context).cellTex(0, col) + " = " +
                               working.sheet().block(slot::keys).cellTex(origin.row, col)};
         }});
}

void addCombine(Sheet& sheet, const Translator& model, const DecoderStep& step, int t)
{
    const bool bahdanau = model.wiring() == Wiring::Bahdanau;
    const int stage =
        sheet.addStage({"combine",
                        bahdanau ? "The context goes into the GRU. Combine it with the new state and the last word."
                                 : "Combine the context with the decoder’s state.",
                        {"combined"}});
    LayerOperands combine{{slot::context, bahdanau ? "state" : slot::query}, "Wc", "bc", "tanh"};
    if (bahdanau) {
        Block& state = sheet.add(stateBlock("state", step.state, t + 1, model.design()));
        state.lane = Lane::Foot;
        state.stage = stage;
        sheet.add({.id = "word",
                   .caption = "embedding of the last word",
                   .symbol = "y",
                   .index = std::to_string(t),
                   .numbers = widened(step.embedding)});
        combine.inputs.emplace_back("word");
    }
    sheet.addFixed("Wc", "W", "c", widened(model.combineWeights()));
    sheet.addFixed("bc", "b", "", widened(model.combineBias()));
    sheet.add({.id = "combined",
               .caption = "context and state combined",
               .symbol = "\\tilde{h}",
               .lane = Lane::Foot,
               .numbers = widened(step.combined),
               .stage = stage,
               .formula = "\\tilde{h} = " + layerFormula(sheet, combine),
               .from = slot::context,
               .derive = layerDerivation("combined", combine)});
}

std::string predictionSentence(const Translation& translation, int t)
{
    const DecoderStep& step = translation.steps[t];
    const std::string word = inQuotes(readablePiece(step.chosen.piece.text));
    if (t + 1 == sizeOf(translation.steps))
        return (translation.stopped ? "Done: " : "The step limit ends it: ") + translation.text;
    if (step.pieceForced)
        return word + " is forced. Decoding goes on from it.";
    if (step.chosen.piece.id != step.likeliest.front().piece.id)
        return "Beam search takes " + word + ", which leads to a likelier sentence.";
    return "Write the likeliest piece, " + word + ", or click another.";
}

/// Only the shown pieces' columns of the output layer go on the sheet.
void addPieceChoices(Sheet& sheet, const TracedTranslation& traced, int t)
{
    const DecoderStep& step = traced.translation.steps[t];
    std::vector<Prediction> shown = step.likeliest;
    const auto isChosen = [&](const Prediction& p) { return p.piece.id == step.chosen.piece.id; };
    if (std::none_of(shown.begin(), shown.end(), isChosen))
        shown.push_back(step.chosen);
    const int count = sizeOf(shown);
    const FloatMatrix& all = traced.model->outputWeights();
    Matrix weights(all.rows(), count);
    Matrix bias(1, count);
    ShownChoices choices{predictionSentence(traced.translation, t),
                         {{"combined"}, "Wout", "bout"},
                         {},
                         {},
                         bias,
                         bias,
                         static_cast<int>(std::find_if(shown.begin(), shown.end(), isChosen) - shown.begin()),
                         all.cols() - count};
    for (int i = 0; i < count; ++i) {
        for (int r = 0; r < all.rows(); ++r)
            weights(r, i) = all(r, shown[i].piece.id);
        bias(0, i) = traced.model->outputBias()(0, shown[i].piece.id);
        choices.columns.push_back(i);
        choices.labels.push_back(readablePiece(shown[i].piece.text));
        choices.logits(0, i) = shown[i].logit;
        choices.probabilities(0, i) = shown[i].probability;
    }
    sheet.addFixed("Wout", "W", "\\op{out}", weights);
    sheet.addFixed("bout", "b", "\\op{out}", bias);
    Block& probabilities = addPrediction(sheet, choices);
    probabilities.choose = [shown, t](Scene& scene, int col) {
        forgetAfter(scene, t);
        scene.forced.words[t] = shown[col].piece.text;
    };
    sheet.output.emplace();
    for (int i = 0; i <= t; ++i)
        sheet.output->push_back(
            {traced.output[i], i == t ? probabilities.stage : -1, traced.translation.steps[i].pieceForced});
}

Sheet translatorSheet(const TracedTranslation& traced, const Trace& trace, const SheetRequest& request)
{
    const Translator& model = *traced.model;
    const int t = request.step - 1;
    const DecoderStep& step = traced.translation.steps[t];
    Sheet sheet{.title = fmt::format("Step {}", t + 1),
                .keyLabels = traced.source,
                .key = std::min(request.key, sizeOf(traced.source) - 1),
                .decimals = request.decimals};
    if (model.attends())
        sheet = startSheet(trace.sites[0], t, request);
    const bool asksEarly = model.wiring() == Wiring::Bahdanau;
    Block& query = sheet.add(
        stateBlock(slot::query, asksEarly ? step.previousState : step.state, asksEarly ? t : t + 1, model.design()));
    query.caption = model.attends() ? "query" : "state";
    query.note = t == 0 ? "at the start" : "after " + inQuotes(traced.output[t - 1]);
    sheet.add({.id = slot::keys,
               .caption = model.attends() ? "key" : "encoder state",
               .symbol = "h",
               .role = Role::Key,
               .lane = Lane::Column,
               .numbers = widened(traced.translation.source.keys)});
    if (model.attends()) {
        addAttention(sheet, traced.options, trace.sites[0], t, "states");
        for (Block& block : sheet.blocks)
            block.input.reset(); // the score's parameters are the model's
        makeWeightsForcible(sheet.block(slot::weights), t);
        if (step.weightsForced)
            markWeightsForced(sheet);
    } else {
        addBottleneck(sheet, step);
    }
    addCombine(sheet, model, step, t);
    addPieceChoices(sheet, traced, t);
    return sheet;
}

DecodingOptions decodingOptions(const Scene& scene)
{
    const AttentionOptions& options = scene.attention;
    DecodingOptions decoding{options.normalizer, options.mask,       options.window,
                             options.bias,       scene.forced.words, scene.forced.weights};
    if (const auto target = scene.setting<std::string>("target"); !trimmed(target).empty())
        decoding.forcedTarget = target;
    decoding.maxSteps = scene.setting("max_steps", 0);
    decoding.beamWidth = scene.setting("beam", 1);
    return decoding;
}

} // namespace

Trace translatorTrace(const std::shared_ptr<const Scene>& scene, const std::shared_ptr<const Translator>& model,
                      const std::stop_token& stop)
{
    const auto traced = std::make_shared<TracedTranslation>(TracedTranslation{
        model, model->translate(scene->setting<std::string>("text"), decodingOptions(*scene), stop), scene->attention});
    traced->options.score = model->score();
    const Translation& translation = traced->translation;
    Site site{.name = "attention", .queries = {"word written"}, .keys = {"source word looked at"}};
    for (const Piece& piece : translation.source.pieces) {
        site.keys.labels.push_back(piece.text);
        traced->source.push_back(readablePiece(piece.text));
    }

    const int siteCount = model->attends() ? 1 : 0;
    const std::vector<std::string> stages = model->attends()
                                                ? attentionStages(traced->options, {"combine", "predict"})
                                                : std::vector<std::string>{"context", "combine", "predict"};
    Walk walk{
        .steps = {
            {.label = "read", .stages = encoderStages(traced->source), .row = Step::noRow, .siteCount = siteCount}}};
    for (int t = 0; const DecoderStep& step : translation.steps) {
        site.queries.labels.push_back(step.chosen.piece.text);
        traced->output.push_back(readablePiece(step.chosen.piece.text));
        site.numbers.append(widened(step.attended));
        if (step.pieceForced || step.weightsForced)
            site.forcedRows.insert(t);
        walk.steps.push_back({traced->output.back(), stages, t++, 0, siteCount, sizeOf(stages) - 1});
    }
    site.keys.display = traced->source;
    site.queries.display = traced->output;
    walk.makeSheet = [traced](const Trace& trace, const SheetRequest& request) {
        Sheet sheet = request.step == 0 ? encoderSheet(traced->translation, traced->source, request)
                                        : translatorSheet(*traced, trace, request);
        sheet.diagram = wiringDiagram(traced->model->design());
        return sheet;
    };

    Trace trace{.walks = {std::move(walk)},
                .output = site.queries.labels,
                .text = translation.text,
                .normalizable = model->attends(),
                .maskable = model->attends()};
    trace.notice = translation.stopped
                       ? unknownCharactersNote(translation.source.pieces)
                       : fmt::format("The decoder reached its limit of {} steps. {}", translation.steps.size(),
                                     unknownCharactersNote(translation.source.pieces));
    for (const std::vector<BeamCandidate>& candidates : translation.beam) {
        std::vector<BeamNode>& nodes = trace.beam.emplace_back();
        for (const BeamCandidate& candidate : candidates)
            nodes.push_back({readablePiece(candidate.piece.text), candidate.parent, candidate.logProbability,
                             candidate.kept, candidate.best});
    }
    if (model->attends())
        trace.sites.push_back(std::move(site));
    return trace;
}

} // namespace attnlab
