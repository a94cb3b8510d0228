#include "core/trace/sheets/translator_sheets.h"

#include "core/base/names.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

void markWeightsForced(Sheet& sheet)
{
    Block& weights = sheet.block(sheet.panel().weights);
    weights.note = "forced by hand";
    weights.formula = "\\weight{α}";
    weights.masked = {};
    weights.derive = [](Working& working, int, int) { return Derivation{textTex("forced: ") + working.ownTex()}; };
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
            .derive = [rule](Working& working, int, int col) {
                return Derivation{fmt::format("{} = {}_{{{}}}", working.ownTex(), rule, col + 1)};
            }};
}

void addBottleneck(Sheet& sheet, const DecoderStep& step)
{
    const Panel& panel = sheet.panel();
    const int last = sizeOf(panel.keyLabels) - 1;
    sheet.add(
        {.id = panel.context,
         .symbol = "c",
         .role = Role::Context,
         .lane = Lane::Total,
         .numbers = widened(step.attended.context),
         .stage = sheet.addStage({StageKind::Context,
                                  "Without attention, every step gets the same context: the encoder’s final state.",
                                  {panel.context}}),
         .from = panel.keys,
         .derive = [last, half = step.attended.context.cols() / 2](Working& working, int, int col) {
             return working.copyOf({working.panel().keys, col < half ? last : 0, col});
         }});
}

void addCombine(Sheet& sheet, const Translator& model, const DecoderStep& step, int t)
{
    const bool bahdanau = model.wiring() == Wiring::Bahdanau;
    const int stage =
        sheet.addStage({StageKind::Combine,
                        bahdanau ? "The context goes into the GRU. Combine it with the new state and the last word."
                                 : "Combine the context with the decoder’s state.",
                        {"combined"}});
    LayerOperands combine{{sheet.panel().context, bahdanau ? "state" : sheet.panel().query}, "Wc", "bc", "tanh"};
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
    addCombined(sheet, combine, widened(step.combined));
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

} // namespace

StagePlan translatorStages(const TracedTranslation& traced)
{
    return joined(traced.model->attends() ? attentionStages(traced.options) : StagePlan{StageKind::Context},
                  {StageKind::Combine, StageKind::Predict});
}

std::vector<std::string> fillTranslatorSheet(Sheet& sheet, const TracedTranslation& traced, const Site* site, int t,
                                             int key)
{
    const Translator& model = *traced.model;
    const DecoderStep& step = traced.translation.steps[t];
    Panel& panel = sheet.panel();
    if (site != nullptr) {
        startAttention(sheet, *site, t, key);
    } else {
        sheet.title = fmt::format("Step {}", t + 1);
        panel.keyLabels = traced.source;
        panel.key = std::min(key, sizeOf(traced.source) - 1);
    }

    const bool asksEarly = model.wiring() == Wiring::Bahdanau;
    Block& query = sheet.add(
        stateBlock(panel.query, asksEarly ? step.previousState : step.state, asksEarly ? t : t + 1, model.design()));
    query.caption = site != nullptr ? "query" : "state";
    query.note = t == 0 ? "at the start" : "after " + inQuotes(traced.output[t - 1]);
    addKeys(sheet, "h", widened(traced.translation.source.keys)).caption = site != nullptr ? "key" : "encoder state";
    if (site != nullptr)
        addAttention(sheet, traced.options, site->numbers, t, "states");
    else
        addBottleneck(sheet, step);
    for (Block& block : sheet.blocks)
        block.input.reset(); // the score's parameters are the model's
    if (step.weightsForced)
        markWeightsForced(sheet);
    addCombine(sheet, model, step, t);

    std::vector<std::string> pieces =
        addNextPiece(sheet, predictionSentence(traced.translation, t), "combined", model.network().output(),
                     step.likeliest, step.chosen, [](const Piece& piece) { return readablePiece(piece.text); });
    addWrittenWords(sheet, traced.output, t, traced.forcedPieces);
    return pieces;
}

} // namespace attnlab
