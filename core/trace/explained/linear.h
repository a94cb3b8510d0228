#pragma once

#include "core/trace/graph.h"

// Linear layers and sums. A trained model's matrices are too large to go on a sheet, so these read them where they are:
// a layer must outlive the sheet.

namespace attnlab {

/// A word is set upright.
std::string subscriptTex(const std::string& letters);

/// A linear map, and the blocks that hold its numbers if the sheet has them.
template <class T>
struct ShownMap {
    const Affine<T>* map = nullptr;
    std::string letter; ///< the subscript of W and b

    std::string weights() const { return "W" + letter; }
    std::string bias() const { return "b" + letter; }
    /// Such as "n W_q + b_q".
    std::string formula(const std::string& x) const;
    /// Element `col` of x·W + b. If the numbers x are on the sheet, `at` is their row.
    std::string terms(Working& working, std::span<const double> x, int col, const Cell& at = {}) const;
    /// The same after its formula, in which x is written as `tex`.
    Derivation element(Working& working, const std::string& tex, std::span<const double> x, int col,
                       const Cell& at = {}) const;
};

/// Adds `result`, which is x·W + b from the column `firstCol` of the map on. Returns x · W + b = result as a board.
template <class T>
Board addMapped(Sheet& sheet, const std::string& x, const ShownMap<T>& map, Block result, int firstCol = 0);

/// A cell of a + b. A `b` of one row is added to every row.
Derive sumDerivation(const std::string& a, const std::string& b);

/// How one of a scene's linear layers is named and told. Its inputs are "W" and "b" with the letter after them.
struct LinearStage {
    const char* letter;
    GraphNode result;
    StageKind kind;
    Phrase caption; ///< of W
    Phrase sentence;
};

/// x·W + b, either of which the scene may lack.
Shown explainedLinear(Graph& graph, const Shown& x, const LinearStage& layer);

} // namespace attnlab
