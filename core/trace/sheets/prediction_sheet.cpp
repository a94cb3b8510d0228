#include "core/trace/sheets/prediction_sheet.h"

#include "core/base/names.h"
#include "core/trace/weight_working.h"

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
    const auto rows = collect(layer.inputs, [&](const std::string& id) { return Cell{id, row, Cell::all}; });
    return activated(layer, working.affine(rows, layer.weights, layer.bias, col));
}

/// The layer's right side, such as "tanh([c; s] W_c)".
std::string layerFormula(const Sheet& sheet, const LayerOperands& layer)
{
    const auto inputs = collect(layer.inputs, [&](const std::string& id) { return sheet.block(id).tex(); });
    const std::string x = inputs.size() == 1 ? inputs[0] : "[" + listed(inputs, "; ") + "]";
    const Block* bias = sheet.find(layer.bias);
    return activated(layer,
                     x + "\\," + sheet.block(layer.weights).tex() + (bias != nullptr ? " + " + bias->tex() : ""));
}

int idOfPrediction(const Prediction& prediction)
{
    return prediction.piece.id;
}

/// The likeliest, and the chosen one unless it is still to be drawn.
std::vector<Prediction> shownWords(const WordChoice& choice)
{
    std::vector<Prediction> shown = choice.likeliest;
    if (!choice.draw && !isAmong(choice.chosen.piece.id, shown, idOfPrediction))
        shown.push_back(choice.chosen);
    return shown;
}

/// In a block, the logits have a stage of their own, and both are boards. Returns the stage that reveals them.
int addChoiceStages(Sheet& sheet, const std::string& sentence, const LayerOperands& layer, int chosen, int total)
{
    const bool boards = sheet.comesNext(StageKind::Logits);
    if (boards) {
        const Matrix& weights = sheet.block(layer.weights).numbers;
        const bool small = weights.rows() <= 8 && total <= 5;
        sheet.addStage(
            {StageKind::Logits,
             say(plural("The last token’s vector gives a logit, or score, to the {count} token of the vocabulary.",
                        "The last token’s vector gives a logit, or score, to each of the {count} tokens."),
                 total) +
                 (total > 5 ? " " + say("These are the best.") : ""),
             {"logits", 0, std::max(chosen, 0)},
             small ? Board{layer.inputs[0], "·", layer.weights, "=", "logits"}
                   : Board{layer.inputs[0], "→", "logits"}});
    }
    const int stage = sheet.addStage(
        {StageKind::Predict,
         chosen < 0 ? say("Softmax gives each token a probability. Now one of them is drawn.") : sentence,
         {"probabilities", 0, std::max(chosen, 0)},
         boards ? Board{"logits", "\\op{softmax} →", "probabilities"} : Board()});
    return boards ? stage - 1 : stage;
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
    const int chosen = indexOf(columns, chosenId);
    const Lane lane = sheet.comesNext(StageKind::Logits) ? Lane::None : Lane::Foot;
    const int stage = addChoiceStages(sheet, sentence, layer, chosen, total);
    const auto deriveLogit = [layer, columns, labels](Working& working, int, int col) {
        return Derivation{"o_{" + textTex(labels[col]) + "}", layerTerms(working, layer, 0, columns[col])};
    };
    sheet.add({.id = "logits",
               .caption = say("logit"),
               .symbol = "o",
               .role = Role::Score,
               .lane = lane,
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
               .caption = say("probability"),
               .symbol = "p",
               .role = Role::Weight,
               .lane = lane,
               .style = Style::Bars,
               .numbers = probabilities,
               .stage = sizeOf(sheet.stages) - 1,
               .formula = "p = \\op{softmax}(" + layerFormula(sheet, layer) + ")",
               .from = "logits",
               .derive = deriveProbability,
               .colLabels = labels,
               .chosen = chosen});
}

} // namespace

Derive layerDerivation(const LayerOperands& layer)
{
    return
        [layer](Working& working, int row, int col) { return working.ownCell(layerTerms(working, layer, row, col)); };
}

void addCombined(Sheet& sheet, const LayerOperands& layer, Matrix numbers)
{
    sheet.add({.id = "combined",
               .caption = say("context and state combined"),
               .symbol = "\\tilde{h}",
               .lane = Lane::Foot,
               .numbers = std::move(numbers),
               .stage = sizeOf(sheet.stages) - 1,
               .formula = "\\tilde{h} = " + layerFormula(sheet, layer),
               .from = sheet.panel().context,
               .derive = layerDerivation(layer)});
}

void addPrediction(Sheet& sheet, const std::string& sentence, const LayerOperands& layer, const WordChoice& choice,
                   int vocabulary)
{
    std::vector<Prediction> shown = shownWords(choice);
    if (sizeOf(shown) == vocabulary)
        std::ranges::sort(shown, {}, idOfPrediction);
    addChoices(sheet, sentence, layer, shown, choice.draw ? -1 : choice.chosen.piece.id, vocabulary);
}

std::string choiceSentence(const WordChoice& choice, const PieceLabel& label, const std::string& ending)
{
    const std::string word = inQuotes(label(choice.chosen.piece));
    if (!ending.empty())
        return ending;
    if (choice.forced)
        return say("{word} is forced. Decoding goes on from it.", word);
    if (choice.chosen.piece.id != choice.likeliest.front().piece.id)
        return say("Beam search takes {word}, which leads to a likelier sentence.", word);
    return say("Generate the likeliest token, {word}.", word);
}

std::string endingSentence(bool stopped, const std::string& text)
{
    return stopped ? say("Done: {text}", text) : say("The step limit ends it: {text}", text);
}

std::vector<std::string> addNextPiece(Sheet& sheet, const std::string& sentence, const std::string& input,
                                      const Affine<float>& output, const WordChoice& choice, const PieceLabel& label)
{
    std::vector<Prediction> likeliest = shownWords(choice);
    const int winner = choice.draw ? -1 : indexOf(likeliest, choice.chosen.piece.id, idOfPrediction);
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
    addChoices(sheet, sentence, {{input}, sheet.panel().id("Wout"), sheet.panel().id("bout")}, likeliest, winner,
               output.outputs());
    return pieces;
}

void addWrittenWords(Sheet& sheet, const std::vector<std::string>& words, int t, const std::set<int>& forced,
                     bool writes)
{
    sheet.output.emplace();
    for (int i = 0; i < t + (writes ? 1 : 0); ++i)
        sheet.output->push_back({words[i], i == t ? sizeOf(sheet.stages) - 1 : -1, forced.contains(i)});
}

} // namespace attnlab
