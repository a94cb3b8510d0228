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

/// The layer's right side, such as "tanh([c; s] W_c)".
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

Choices likeliestChoices(const std::vector<std::string>& labels, const Matrix& logits, const Matrix& probabilities,
                         int chosen)
{
    constexpr int most = 5;
    Choices choices{.chosen = chosen, .total = sizeOf(labels)};
    for (int id = 0; id < choices.total; ++id)
        choices.shown.push_back({id, labels[id], logits(0, id), probabilities(0, id)});
    if (choices.total > most) {
        std::stable_sort(choices.shown.begin(), choices.shown.end(),
                         [](const Choice& a, const Choice& b) { return a.probability > b.probability; });
        choices.shown.resize(most);
    }
    return choices;
}

Choices addVocabularyColumns(Sheet& sheet, const Affine<float>& output, std::vector<Choice> likeliest,
                             const Choice& chosen)
{
    if (std::none_of(likeliest.begin(), likeliest.end(), [&](const Choice& c) { return c.id == chosen.id; }))
        likeliest.push_back(chosen);
    Matrix weights(output.inputs(), sizeOf(likeliest));
    Matrix bias(1, weights.cols());
    for (int i = 0; i < weights.cols(); ++i) {
        for (int r = 0; r < weights.rows(); ++r)
            weights(r, i) = output.weight(r, likeliest[i].id);
        bias(0, i) = output.bias.empty() ? 0 : output.bias[likeliest[i].id];
    }
    sheet.addFixed("Wout", "W", "\\op{out}", weights);
    if (!output.bias.empty())
        sheet.addFixed("bout", "b", "\\op{out}", bias);
    return {std::move(likeliest), chosen.id, output.outputs(), true};
}

void addPrediction(Sheet& sheet, const std::string& sentence, const LayerOperands& layer, const Choices& choices)
{
    const int count = sizeOf(choices.shown);
    Matrix logits(1, count);
    Matrix probabilities(1, count);
    std::vector<std::string> labels;
    std::vector<int> columns;
    int chosen = 0;
    for (int i = 0; i < count; ++i) {
        const Choice& choice = choices.shown[i];
        logits(0, i) = choice.logit;
        probabilities(0, i) = choice.probability;
        labels.push_back(choice.label);
        columns.push_back(choices.ownColumns ? i : choice.id);
        chosen = choice.id == choices.chosen ? i : chosen;
    }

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

    const int hidden = choices.total - count;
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

void addWrittenWords(Sheet& sheet, const std::vector<std::string>& words, int t, const std::set<int>& forced)
{
    sheet.output.emplace();
    for (int i = 0; i <= t; ++i)
        sheet.output->push_back({words[i], i == t ? sizeOf(sheet.stages) - 1 : -1, forced.contains(i)});
}

} // namespace attnlab
