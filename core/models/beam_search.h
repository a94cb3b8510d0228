#pragma once

#include "core/models/decoding.h"

namespace attnlab {

/// The candidates of each step: those kept, and as many runners-up. A candidate that stops takes its place in the
/// beam with it, and the search ends when no place is left. The winner is the stopped candidate with the highest
/// log-probability per piece or, if none stopped within the step limit, the likeliest of the last step.
std::vector<std::vector<BeamCandidate>> searchBeam(const Decoding& decoding, int width);

} // namespace attnlab
