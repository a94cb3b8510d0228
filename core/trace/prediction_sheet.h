#pragma once

#include "core/models/affine.h"
#include "core/trace/sheet.h"

#include <set>

// The layers after attention, as blocks at the foot of a sheet.

namespace attnlab {

/// y = f([x₁; x₂; …]·W + b), where the operands are blocks of the sheet.
struct LayerOperands {
    std::vector<std::string> inputs;
    std::string weights;
    std::string bias;       ///< may be absent from the sheet
    std::string activation; ///< such as "tanh"; empty for none
};

/// Explains a cell from the same row of the layer's inputs.
std::function<Derivation(Working&, int, int)> layerDerivation(const LayerOperands& layer);

/// Adds the block "combined", h̃, to the latest stage.
void addCombined(Sheet& sheet, const LayerOperands& layer, Matrix numbers);

struct Choice {
    int id = 0; ///< its column in the output layer
    std::string label;
    double logit = 0;
    double probability = 0;
};

/// What is shown of a softmax output layer.
struct Choices {
    std::vector<Choice> shown;
    int chosen = 0; ///< an id
    int total = 0;
    bool ownColumns = false; ///< the sheet has only the shown choices' columns of the layer
};

/// All of up to five choices, in their own order; otherwise the five likeliest. Each matrix is one row.
Choices likeliestChoices(const std::vector<std::string>& labels, const Matrix& logits, const Matrix& probabilities,
                         int chosen);

/// The `likeliest` of a large vocabulary, and the `chosen` one. Their columns of the output layer go on the sheet
/// as "Wout" and, if there is a bias, "bout".
Choices addVocabularyColumns(Sheet& sheet, const Affine<float>& output, std::vector<Choice> likeliest,
                             const Choice& chosen);

/// Adds the stage that predicts, with the blocks "logits" and "probabilities".
void addPrediction(Sheet& sheet, const std::string& sentence, const LayerOperands& layer, const Choices& choices);

/// The words up to step t, whose own the latest stage reveals.
void addWrittenWords(Sheet& sheet, const std::vector<std::string>& words, int t, const std::set<int>& forced);

} // namespace attnlab
