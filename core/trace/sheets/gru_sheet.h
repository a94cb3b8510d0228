#pragma once

#include "core/models/recurrent/gru.h"
#include "core/trace/sheet.h"

// One step of a GRU, opened into its gates. The GRU must outlive the sheet.

namespace attnlab {

/// reset, update, candidate, state
StagePlan gateStages();

/// Adds those stages, from the input `x` and the state before, whose subscript is number − 1.
void addGates(Sheet& sheet, const Gru<float>& gru, const FloatMatrix& x, const FloatMatrix& state, int number,
              const std::string& inputCaption);

/// (1 − z)·n + z·s for one column of the next state, with numbers.
std::string gatedTerms(Working& working, const Gru<float>& gru, const FloatMatrix& x, const FloatMatrix& state,
                       int col);

} // namespace attnlab
