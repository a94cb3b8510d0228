#include "core/base/names.h"
#include "core/scene/models/pretrained_trace.h"
#include "core/scene/models/trained_traces.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

/// Explains a head's q, k or v as x·W + b. These operands are too large to go on the sheet, so they stay in the
/// trace and the model.
std::function<Derivation(Working&, int, int)> headProjection(const Block& block, MatrixSpan<const float> inputs,
                                                             Affine<float> layer)
{
    return
        [id = block.id, letter = block.symbol, inputs, layer = std::move(layer)](Working& working, int row, int col) {
            std::string terms = working.sum(
                inputs.cols, [&](int i) { return inputs(row, i) * layer.weight(i, col); },
                [&](int i) {
                    const std::string input = working.constant(inputs(row, i));
                    return input + " × " + working.constant(layer.weight(i, col));
                });
            if (!layer.bias.empty())
                terms += " + " + working.constant(layer.bias[col]);
            return Derivation{fmt::format("{} = (x\\,W_{}{})_{{{}}}", working.sheet().block(id).cellTex(row, col),
                                          letter, layer.bias.empty() ? "" : " + b_" + letter, col + 1),
                              terms};
        };
}

void addHeadVectors(Sheet& sheet, const TracedTransformer& traced, HeadId id, const HeadVectors& head, int row)
{
    const Network& network = traced.model->network();
    const AttentionLayer& layer = network.attentionLayer(id.part, id.layer);
    const FloatMatrix& inputs = traced.run.state.layers.at(id.part)[id.layer].inputs;
    const FloatMatrix& sources = id.part == Part::Cross ? traced.run.state.encoded : inputs;
    const auto add = [&](Block block, MatrixSpan<const float> from, const Affine<float>& projection) {
        block.derive = headProjection(block, from, projection.slice(id.head * network.headWidth, network.headWidth));
        sheet.add(std::move(block));
    };
    const Tokenizer& tokenizer = traced.model->tokenizer();
    const std::string word =
        tokenizer.readable(id.part == Part::Encoder ? traced.run.input : traced.run.decoderInput)[row];
    const bool writes = traced.model->crosses() && id.part != Part::Encoder;
    add({.id = slot::query,
         .caption = "query",
         .symbol = "q",
         .index = std::to_string(row + 1),
         .role = Role::Query,
         .lane = Lane::Head,
         .numbers = head.queries.middleRows(row, 1),
         .note = !writes    ? word
                 : row == 0 ? "at the start"
                            : "after " + inQuotes(word)},
        inputs.span().middleRows(row, 1), layer.query);
    add({.id = slot::keys,
         .caption = "key",
         .symbol = "k",
         .role = Role::Key,
         .lane = Lane::Column,
         .numbers = head.keys},
        sources, layer.key);
    add({.id = slot::values,
         .caption = "value",
         .symbol = "v",
         .role = Role::Value,
         .lane = Lane::Column,
         .numbers = head.values},
        sources, layer.value);
}

void explainPositionBias(Block& bias, const PositionBias& table, int row)
{
    bias.caption = "position bias";
    bias.derive = [&table, row](Working&, int, int key) {
        const int offset = key - row;
        const std::string place =
            offset == 0 ? "the same place" : fmt::format("{} {}", std::abs(offset), offset < 0 ? "back" : "ahead");
        return Derivation{fmt::format("B_{{{}}} = {}", key + 1,
                                      textTex(fmt::format("learned for {} (bucket {} of {})", place,
                                                          table.bucket(offset) + 1, table.table.rows())))};
    };
}

std::string tokenSentence(const TracedTransformer& traced, int t)
{
    const TransformerRun& run = traced.run;
    if (t + 1 == sizeOf(run.written))
        return (run.stopped ? "Done: " : "The step limit ends it: ") + shortened(trimmed(run.text), 200);
    if (run.written[t].forced)
        return inQuotes(traced.output[t]) + " is forced. Decoding goes on from it.";
    return "After the last layer, write the likeliest piece, " + inQuotes(traced.output[t]) + ", or click another.";
}

/// Only the shown pieces' columns of the output layer go on the sheet.
void addTokenChoices(Sheet& sheet, const TracedTransformer& traced, int t)
{
    const WrittenToken& token = traced.run.written[t];
    const Tokenizer& tokenizer = traced.model->tokenizer();
    const Affine<float>& output = traced.model->network().output;
    std::vector<TokenChoice> shown = token.likeliest;
    const auto isChosen = [&](const TokenChoice& choice) { return choice.id == token.chosen.id; };
    if (std::none_of(shown.begin(), shown.end(), isChosen))
        shown.push_back(token.chosen);

    const int count = sizeOf(shown);
    const int previous = traced.run.decoderInput[traced.model->crosses() ? t : sizeOf(traced.run.input) - 1 + t];
    ShownChoices choices{.sentence = tokenSentence(traced, t),
                         .layer = {{"final"}, "Wout"},
                         .logits = {1, count},
                         .probabilities = {1, count},
                         .chosen = static_cast<int>(std::find_if(shown.begin(), shown.end(), isChosen) - shown.begin()),
                         .hiddenChoices = output.outputs() - count};
    Matrix weights(token.state.cols(), count);
    std::vector<std::string> pieces;
    for (int i = 0; i < count; ++i) {
        for (int r = 0; r < weights.rows(); ++r)
            weights(r, i) = output.weight(r, shown[i].id);
        pieces.push_back(tokenizer.piece(shown[i].id));
        choices.columns.push_back(i);
        choices.labels.push_back(tokenizer.readable(std::array{previous, shown[i].id})[1]);
        choices.logits(0, i) = shown[i].logit;
        choices.probabilities(0, i) = shown[i].probability;
    }
    sheet.add({.id = "final",
               .caption = "last layer’s state",
               .symbol = "h",
               .lane = Lane::Foot,
               .numbers = widened(token.state),
               .stage = sizeOf(sheet.stages),
               .from = slot::context});
    sheet.addFixed("Wout", "W", "\\op{out}", weights);
    Block& probabilities = addPrediction(sheet, choices);
    probabilities.choose = [pieces, t](Scene& scene, int col) {
        scene.forced.words.erase(scene.forced.words.upper_bound(t), scene.forced.words.end());
        scene.forced.words[t] = pieces[col];
    };
    sheet.output.emplace();
    for (int i = 0; i <= t; ++i)
        sheet.output->push_back({traced.output[i], i == t ? probabilities.stage : -1, traced.run.written[i].forced});
}

} // namespace

Sheet pretrainedSheet(const TracedTransformer& traced, const Trace& trace, const SheetRequest& request, int row)
{
    const HeadId id = traced.heads[request.site];
    const Site unmerged = traced.mergesWords ? traced.pieceSite(id) : Site();
    const Site& site = traced.mergesWords ? unmerged : trace.sites[request.site];
    HeadVectors head = traced.vectors(id);
    // Cross-attention shares its steps with the decoder's masked heads, so it has the mask stage too, with no flag set.
    if (id.part == Part::Cross)
        head.options.mask.blocked = FlagMatrix(1, head.keys.rows());

    Sheet sheet = startSheet(site, row, request);
    sheet.title = fmt::format("Step {}, {}", request.step + 1, site.title);
    addHeadVectors(sheet, traced, id, head, row);
    addAttention(sheet, head.options, site, row);
    for (Block& block : sheet.blocks)
        block.input.reset(); // every number is the model's
    if (const auto& bias = traced.model->network().stack(id.part).positionBias; bias && id.part != Part::Cross)
        explainPositionBias(sheet.block("biasRow"), *bias, row);
    if (site.switchedOff) {
        sheet.block(slot::context).note = "switched off";
        sheet.stages.back().sentence = "This head is switched off: zeros go on in place of this context.";
    }
    if (const int t = traced.writtenBy(id.part, row); t >= 0)
        addTokenChoices(sheet, traced, t);
    return sheet;
}

} // namespace attnlab
