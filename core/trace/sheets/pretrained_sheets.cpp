#include "core/trace/sheets/pretrained_sheets.h"

#include "core/base/names.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

/// Explains a head's q, k or v as x·W + b. These operands are too large to go on the sheet, so they stay in the
/// trace and the model.
void explainProjection(Block& block, MatrixSpan<const float> inputs, Affine<float> layer)
{
    block.derive = [letter = block.symbol, inputs, layer = std::move(layer)](Working& working, int row, int col) {
        const auto size = [&](int i) { return inputs(row, i) * layer.weight(i, col); };
        std::string terms = working.sum(inputs.cols, size, [&](int i) {
            const std::string input = working.constant(inputs(row, i));
            return input + " × " + working.constant(layer.weight(i, col));
        });
        if (!layer.bias.empty())
            terms += " + " + working.constant(layer.bias[col]);
        return Derivation{fmt::format("{} = (x\\,W_{}{})_{{{}}}", working.ownTex(), letter,
                                      layer.bias.empty() ? "" : " + b_" + letter, col + 1),
                          terms};
    };
}

void addHeadVectors(Sheet& sheet, const TracedTransformer& traced, HeadId id, int row)
{
    const Network& network = traced.model->network();
    const TransformerRun& run = *traced.run;
    const AttentionLayer& layer = network.attentionLayer(id.part, id.layer);
    const FloatMatrix& inputs = run.state.layers.at(id.part)[id.layer].inputs;
    const FloatMatrix& sources = id.part == Part::Cross ? run.state.encoded : inputs;
    const auto ofHead = [&](const Affine<float>& all) {
        return all.slice(id.head * network.headWidth, network.headWidth);
    };
    const auto vectors = [&](FloatMatrix LayerMemory::*which) { return headColumns(network, run, id, which); };

    const std::string word =
        traced.model->tokenizer().readable(id.part == Part::Encoder ? run.input : run.decoderInput)[row];
    const bool writes = traced.model->crosses() && id.part != Part::Encoder;
    Block& query = addQuery(sheet, "q", std::to_string(row + 1), vectors(&LayerMemory::queries).middleRows(row, 1));
    query.note = !writes ? word : row == 0 ? "at the start" : "after " + inQuotes(word);
    explainProjection(query, inputs.span().middleRows(row, 1), ofHead(layer.query));
    explainProjection(addKeys(sheet, "k", vectors(&LayerMemory::keys)), sources, ofHead(layer.key));
    explainProjection(addValues(sheet, "v", vectors(&LayerMemory::values)), sources, ofHead(layer.value));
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
                                                          table.bucket(offset) + 1, table.table.rows)))};
    };
}

std::string tokenSentence(const TracedTransformer& traced, int t)
{
    const TransformerRun& run = *traced.run;
    if (t + 1 == sizeOf(run.written))
        return (run.stopped ? "Done: " : "The step limit ends it: ") + shortened(trimmed(run.text), 200);
    if (run.written[t].forced)
        return inQuotes(traced.output[t]) + " is forced. Decoding goes on from it.";
    return "After the last layer, write the likeliest piece, " + inQuotes(traced.output[t]) + ", or click another.";
}

std::vector<std::string> addTokenChoices(Sheet& sheet, const TracedTransformer& traced, int t)
{
    const TransformerRun& run = *traced.run;
    const WrittenToken& token = run.written[t];
    const int previous = run.decoderInput[traced.model->crosses() ? t : sizeOf(run.input) - 1 + t];
    const auto label = [&](const Piece& piece) {
        return traced.model->tokenizer().readable(std::array{previous, piece.id})[1];
    };

    sheet.add({.id = "final",
               .caption = "last layer’s state",
               .symbol = "h",
               .lane = Lane::Foot,
               .numbers = widened(token.state),
               .stage = sizeOf(sheet.stages),
               .from = sheet.panel().context});
    std::vector<std::string> pieces = addNextPiece(
        sheet, tokenSentence(traced, t), "final", traced.model->network().output, token.likeliest, token.chosen, label);
    std::set<int> forced;
    for (int i = 0; i <= t; ++i)
        if (run.written[i].forced)
            forced.insert(i);
    addWrittenWords(sheet, traced.output, t, forced);
    return pieces;
}

} // namespace

int writtenBy(const Transformer& model, const TransformerRun& run, Part part, int row)
{
    const int index = model.crosses() ? row : row + 1 - sizeOf(run.input);
    return part != Part::Encoder && index >= 0 && index < sizeOf(run.written) ? index : -1;
}

Matrix headColumns(const Network& network, const TransformerRun& run, HeadId id, FloatMatrix LayerMemory::*vectors)
{
    const FloatMatrix& all = run.state.layers.at(id.part)[id.layer].*vectors;
    return Matrix(all.span().middleCols(id.head * network.headWidth, network.headWidth));
}

std::vector<std::string> fillPretrainedSheet(Sheet& sheet, const TracedTransformer& traced, const SheetRequest& request,
                                             int row)
{
    const Network& network = traced.model->network();
    const HeadId id = traced.heads[request.site];
    const Site& site = traced.pieceSites[request.site];
    startAttention(sheet, site, row, request.key);
    sheet.title = fmt::format("Step {}, {}", request.step + 1, site.title);
    addHeadVectors(sheet, traced, id, row);
    addAttention(sheet, network.headOptions(id, 0, row + 1, site.numbers.cols()), site.numbers, row);
    for (Block& block : sheet.blocks)
        block.input.reset(); // every number is the model's
    if (const auto& bias = network.stack(id.part).positionBias; bias && id.part != Part::Cross)
        explainPositionBias(sheet.block(sheet.panel().id("biasRow")), *bias, row);
    if (site.switchedOff) {
        sheet.block(sheet.panel().context).note = "switched off";
        sheet.stages.back().sentence = "This head is switched off: zeros go on in place of this context.";
    }
    return sheet.comesNext(StageKind::Predict)
               ? addTokenChoices(sheet, traced, writtenBy(*traced.model, *traced.run, id.part, row))
               : std::vector<std::string>();
}

} // namespace attnlab
