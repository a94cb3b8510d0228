#pragma once

#include "core/models/operations/positions.h"
#include "core/trace/graph.h"

// The steps of self-attention in which the heads attend. The steps before and after are told by the graph.

namespace attnlab {

struct SelfAttention {
    GivenInputs given;
    std::shared_ptr<const Graph> graph;
    int heads = 1;
    int keyHeads = heads; ///< fewer if queries are grouped
    std::optional<Rotary> rotary;
    std::map<Role, Shown> vectors; ///< the queries, keys and values that attend, all heads side by side
};

/// One query in one head.
void fillQuerySheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, const SheetRequest& request, int row);

/// Every query of one head at once.
StagePlan matrixStages(const SelfAttention& layer);
void fillMatrixSheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, int site);

} // namespace attnlab
