#pragma once

#include "core/attention/score.h"
#include "core/trace/working.h"

// The lines of an opened score, and those that `additive` and `concat` share: e = v·tanh(q·Wq + k·Wk + b).

namespace attnlab {

/// Puts a parameter on the sheet as a line. Its symbol is the first letter of its name.
Block& openParameter(Sheet& sheet, const Score& score, const std::string& name, const std::string& index = {});

/// Where a projection's matrix is on the sheet: rows of `block` from `firstRow` on.
struct MapPlace {
    std::string block;
    int firstRow = 0;
    std::string tex;
};

/// For the key in focus, adds the two projections, b, their sum and its tanh. Then v, and g·v/‖v‖ if there is a g.
void addTanhLines(Sheet& sheet, const Score& score, const MapPlace& queryMap, const MapPlace& keyMap);
/// The products of v and the tanh, if that key is the one in focus.
std::string tanhTerms(Working& working, int key);

} // namespace attnlab
