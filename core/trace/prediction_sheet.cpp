#include "core/trace/prediction_sheet.h"

#include "core/trace/weight_working.h"

#include <fmt/ranges.h>

#include <numeric>

namespace attnlab {
namespace {

std::string activated(const LayerOperands& layer, const std::string& tex)
{
    return layer.activation.empty() ? tex : fmt::format("\\op{{{}}}({})", layer.activation, tex);
}

std::string layerTerms(Working& working, const LayerOperands& layer, int row, int col)
{
    std::vector<Cell> rows;
    rows.reserve(layer.inputs.size());
    for (const std::string& input : layer.inputs)
        rows.push_back({input, row, Cell::all});
    return activated(layer, working.affine(rows, layer.weights, layer.bias, col));
}

} // namespace

std::string layerFormula(const Sheet& sheet, const LayerOperands& layer)
{
    std::vector<std::string> inputs;
    inputs.reserve(layer.inputs.size());
    for (const std::string& input : layer.inputs)
        inputs.push_back(sheet.block(input).tex());
    const std::string x = inputs.size() == 1 ? inputs[0] : fmt::format("[{}]", fmt::join(inputs, "; "));
    const Block* bias = sheet.find(layer.bias);
    return activated(layer,
                     x + "\\," + sheet.block(layer.weights).tex() + (bias != nullptr ? " + " + bias->tex() : ""));
}

std::function<Derivation(Working&, int, int)> layerDerivation(const std::string& id, const LayerOperands& layer)
{
    return [id, layer](Working& working, int row, int col) {
        return Derivation{working.sheet().block(id).cellTex(row, col), layerTerms(working, layer, row, col)};
    };
}

std::vector<int> likeliestChoices(std::span<const double> probabilities)
{
    constexpr int shown = 5;
    std::vector<int> choices(probabilities.size());
    std::iota(choices.begin(), choices.end(), 0);
    if (sizeOf(choices) > shown) {
        std::stable_sort(choices.begin(), choices.end(),
                         [&](int a, int b) { return probabilities[a] > probabilities[b]; });
        choices.resize(shown);
    }
    return choices;
}

Block& addPrediction(Sheet& sheet, const ShownChoices& prediction)
{
    const int stage = sheet.addStage({"predict", prediction.sentence, {"probabilities", 0, prediction.chosen}});
    const auto subscript = [](const Sheet& s, int col) { return textTex(s.block("logits").colLabels[col]); };
    sheet.add({.id = "logits",
               .caption = "output score",
               .symbol = "o",
               .role = Role::Score,
               .lane = Lane::Foot,
               .style = Style::Number,
               .numbers = prediction.logits,
               .stage = stage,
               .from = prediction.layer.inputs.front(),
               .derive =
                   [layer = prediction.layer, columns = prediction.columns, subscript](Working& working, int, int col) {
                       return Derivation{"o_{" + subscript(working.sheet(), col) + "}",
                                         layerTerms(working, layer, 0, columns[col])};
                   },
               .colLabels = prediction.labels});

    const std::span<const double> shares = prediction.probabilities.values();
    const int hidden = prediction.hiddenChoices;
    const double hiddenShare =
        hidden == 0 ? 0 : std::clamp(1 - std::accumulate(shares.begin(), shares.end(), 0.0), 0.0, 0.9999);
    return sheet.add({.id = "probabilities",
                      .caption = "probability",
                      .symbol = "p",
                      .role = Role::Weight,
                      .lane = Lane::Foot,
                      .style = Style::Bars,
                      .numbers = prediction.probabilities,
                      .stage = stage,
                      .formula = "p = \\op{softmax}(" + layerFormula(sheet, prediction.layer) + ")",
                      .from = "logits",
                      .derive =
                          [hidden, hiddenShare, subscript](Working& working, int, int col) {
                              return Derivation{coloured(Role::Weight, "p_{" + subscript(working.sheet(), col) + "}"),
                                                softmaxTerms(working, {"logits", 0, col},
                                                             working.cells({"logits", 0, Cell::all}), 1, hidden,
                                                             hiddenShare)};
                          },
                      .colLabels = prediction.labels,
                      .chosen = prediction.chosen});
}

} // namespace attnlab
