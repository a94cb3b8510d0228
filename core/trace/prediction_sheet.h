#pragma once

#include "core/trace/sheet.h"

// The layers after attention, as blocks at the foot of a sheet.

namespace attnlab {

/// y = f([x₁; x₂; …]·W + b), where the operands are blocks of the sheet.
struct LayerOperands {
    std::vector<std::string> inputs;
    std::string weights;
    std::string bias;       ///< may be absent from the sheet
    std::string activation; ///< such as "tanh"; empty for none
};

/// The layer's right side, such as "tanh([c; s] W_c)".
std::string layerFormula(const Sheet& sheet, const LayerOperands& layer);
/// Explains a cell of block `id` from the same row of the layer's inputs.
std::function<Derivation(Working&, int, int)> layerDerivation(const std::string& id, const LayerOperands& layer);

/// The choices worth showing: all of up to five, in their own order; otherwise the five likeliest.
std::vector<int> likeliestChoices(std::span<const double> probabilities);

/// The shown choices of a softmax output layer.
struct ShownChoices {
    std::string sentence;
    LayerOperands layer;
    std::vector<int> columns; ///< each choice's column in the layer's weights and bias
    std::vector<std::string> labels;
    Matrix logits;        ///< one row
    Matrix probabilities; ///< one row
    int chosen = 0;
    int hiddenChoices = 0;
};

/// Adds the stage "predict" with the blocks "logits" and "probabilities", and returns the latter.
Block& addPrediction(Sheet& sheet, const ShownChoices& prediction);

} // namespace attnlab
