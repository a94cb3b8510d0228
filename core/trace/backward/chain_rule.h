#pragma once

#include "core/trace/graph.h"

// How a gradient is written down: one term for each operation that read the number.
namespace attnlab {

/// The ids of a node's two blocks.
std::string valueId(const GraphNode& node);
std::string gradientId(const GraphNode& node);

/// The node that holds a variable's first number, or null. A variable that is learned is known by its gradient.
const GraphNode* nodeOf(const Graph& graph, const Variable<double>& x);

Derivation gradientDerivation(Working& working, const Graph& graph, const GraphNode& node, int row, int col);

} // namespace attnlab
