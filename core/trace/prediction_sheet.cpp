#include "core/trace/prediction_sheet.h"

#include "core/base/lists.h"
#include "core/trace/weight_working.h"

#include <fmt/ranges.h>

#include <numeric>
#include <utility>

namespace attnlab {
namespace {

std::string activated(const LayerOperands& layer, const std::string& tex)
{
    return layer.activation.empty() ? tex : fmt::format("\\op{{{}}}({})", layer.activation, tex);
}

std::string layerTerms(Working& working, const LayerOperands& layer, int row, int col)
{
    const std::vector<Cell> rows = collect(layer.inputs, [&](const std::string& id) {
        return Cell{id, row, Cell::all};
    });
    return activated(layer, working.affine(rows, layer.weights, layer.bias, col));
}

/// The layer's right side, such as "tanh([c; s] W_c)".
std::string layerFormula(const Sheet& sheet, const LayerOperands& layer)
{
    const auto inputs = collect(layer.inputs, [&](const std::string& id) { return sheet.block(id).tex(); });
    const std::string x = inputs.size() == 1 ? inputs[0] : fmt::format("[{}]", fmt::join(inputs, "; "));
    const Block* bias = sheet.find(layer.bias);
    return activated(layer,
                     x + "\\," + sheet.block(layer.weights).tex() + (bias != nullptr ? " + " + bias->tex() : ""));
}

int idOfPrediction(const Prediction& prediction)
{
    return prediction.piece.id;
}

/// Each piece is a label, with its column of the layer on the sheet as its id. There are `total` choices in all.
void addChoices(Sheet& sheet, const std::string& sentence, const LayerOperands& layer,
                const std::vector<Prediction>& shown, int chosenId, int total)
{
    const int count = sizeOf(shown);
    Matrix logits(1, count);
    Matrix probabilities(1, count);
    std::ranges::copy(collect(shown, &Prediction::logit), logits.values().begin());
    std::ranges::copy(collect(shown, &Prediction::probability), probabilities.values().begin());
    const std::vector<std::string> labels = collect(shown, [](const Prediction& p) { return p.piece.text; });
    const std::vector<int> columns = collect(shown, idOfPrediction);
    const int chosen = std::max(indexOf(columns, chosenId), 0);
    const int stage = sheet.addStage({StageKind::Predict, sentence, {"probabilities", 0, chosen}});
    const auto deriveLogit = [layer, columns, labels](Working& working, int, int col) {
        return Derivation{"o_{" + textTex(labels[col]) + "}", layerTerms(working, layer, 0, columns[col])};
    };
    sheet.add({.id = "logits",
               .caption = "output score",
               .symbol = "o",
               .role = Role::Score,
               .lane = Lane::Foot,
               .style = Style::Number,
               .numbers = logits,
               .stage = stage,
               .from = layer.inputs.front(),
               .derive = deriveLogit,
               .colLabels = labels});

    const int hidden = total - count;
    const double shownShare = std::accumulate(probabilities.values().begin(), probabilities.values().end(), 0.0);
    const double hiddenShare = hidden == 0 ? 0 : std::clamp(1 - shownShare, 0.0, 0.9999);
    const auto deriveProbability = [hidden, hiddenShare, labels](Working& working, int, int col) {
        const std::vector<Cell> all = working.cells({"logits", 0, Cell::all});
        return Derivation{coloured(Role::Weight, "p_{" + textTex(labels[col]) + "}"),
                          softmaxTerms(working, all[col], all, 1, hidden, hiddenShare)};
    };
    sheet.add({.id = "probabilities",
               .caption = "probability",
               .symbol = "p",
               .role = Role::Weight,
               .lane = Lane::Foot,
               .style = Style::Bars,
               .numbers = probabilities,
               .stage = stage,
               .formula = "p = \\op{softmax}(" + layerFormula(sheet, layer) + ")",
               .from = "logits",
               .derive = deriveProbability,
               .colLabels = labels,
               .chosen = chosen});
}

} // namespace

std::function<Derivation(Working&, int, int)> layerDerivation(const LayerOperands& layer)
{
    return
        [layer](Working& working, int row, int col) { return working.ownCell(layerTerms(working, layer, row, col)); };
}

void addCombined(Sheet& sheet, const LayerOperands& layer, Matrix numbers)
{
    sheet.add({.id = "combined",
               .caption = "context and state combined",
               .symbol = "\\tilde{h}",
               .lane = Lane::Foot,
               .numbers = std::move(numbers),
               .stage = sizeOf(sheet.stages) - 1,
               .formula = "\\tilde{h} = " + layerFormula(sheet, layer),
               .from = sheet.panel().context,
               .derive = layerDerivation(layer)});
}

void addPrediction(Sheet& sheet, const std::string& sentence, const LayerOperands& layer,
                   const std::vector<std::string>& labels, const Matrix& logits, const Matrix& probabilities)
{
    constexpr int most = 5;
    std::vector<Prediction> shown;
    shown.reserve(labels.size());
    for (int id = 0; id < sizeOf(labels); ++id)
        shown.push_back({{id, labels[id]}, logits(0, id), probabilities(0, id)});
    if (sizeOf(shown) > most) {
        std::ranges::stable_sort(shown, std::greater<>(), &Prediction::probability);
        shown.resize(most);
    }
    addChoices(sheet, sentence, layer, shown, argMax(logits.values()), sizeOf(labels));
}

std::vector<std::string> addNextPiece(Sheet& sheet, const std::string& sentence, const std::string& input,
                                      const Affine<float>& output, std::vector<Prediction> likeliest,
                                      const Prediction& chosen, const std::function<std::string(const Piece&)>& label)
{
    if (!isAmong(chosen.piece.id, likeliest, idOfPrediction))
        likeliest.push_back(chosen);
    const int winner = indexOf(likeliest, chosen.piece.id, idOfPrediction);
    Matrix weights(output.inputs(), sizeOf(likeliest));
    Matrix bias(1, weights.cols());
    std::vector<std::string> pieces;
    for (int i = 0; i < weights.cols(); ++i) {
        Piece& piece = likeliest[i].piece;
        for (int r = 0; r < weights.rows(); ++r)
            weights(r, i) = output.weight(r, piece.id);
        bias(0, i) = output.bias.empty() ? 0 : output.bias[piece.id];
        pieces.push_back(std::exchange(piece, {i, label(piece)}).text);
    }
    sheet.addFixed("Wout", "W", "\\op{out}", weights);
    if (!output.bias.empty())
        sheet.addFixed("bout", "b", "\\op{out}", bias);
    addChoices(sheet, sentence, {{input}, "Wout", "bout"}, likeliest, winner, output.outputs());
    return pieces;
}

void addWrittenWords(Sheet& sheet, const std::vector<std::string>& words, int t, const std::set<int>& forced)
{
    sheet.output.emplace();
    for (int i = 0; i <= t; ++i)
        sheet.output->push_back({words[i], i == t ? sizeOf(sheet.stages) - 1 : -1, forced.contains(i)});
}

} // namespace attnlab
