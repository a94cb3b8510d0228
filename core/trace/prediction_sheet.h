#pragma once

#include "core/models/affine.h"
#include "core/models/beam_search.h"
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

/// Adds the stage that predicts, with the blocks "logits" and "probabilities", each one row. It shows all of up to five
/// choices, in their own order, and otherwise the five likeliest.
void addPrediction(Sheet& sheet, const std::string& sentence, const LayerOperands& layer,
                   const std::vector<std::string>& labels, const Matrix& logits, const Matrix& probabilities);

/// The same for the `likeliest` of a large vocabulary and the `chosen` one, whose columns of the output layer go on the
/// sheet. Returns the raw pieces that it shows.
std::vector<std::string> addNextPiece(Sheet& sheet, const std::string& sentence, const std::string& input,
                                      const Affine<float>& output, std::vector<Prediction> likeliest,
                                      const Prediction& chosen, const std::function<std::string(const Piece&)>& label);

/// The words up to step t, whose own the latest stage reveals.
void addWrittenWords(Sheet& sheet, const std::vector<std::string>& words, int t, const std::set<int>& forced);

} // namespace attnlab
