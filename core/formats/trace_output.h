#pragma once

#include "core/trace/head_ranking.h"
#include "core/trace/trace.h"

#include <ostream>

namespace attnlab {

/// The sites whose names match a pattern with * and ?. Refuses one that matches none.
std::vector<int> matchingSites(const Trace& trace, const std::string& glob);

/// Everything at full precision; a blocked score, or a weight that is not finite, is null. It is written a few
/// rows at a time, so it takes little memory beyond the trace.
void writeTraceJson(std::ostream& out, const Trace& trace, const std::vector<int>& sites);

/// Each step as aligned tables, for a terminal.
void writeTraceTables(std::ostream& out, const Trace& trace, const std::vector<int>& sites);

/// Some rows of a site's weights, or of its scores with −∞ where they are blocked.
Matrix exportedRows(const SiteNumbers& numbers, bool scores, int first, int count);

void writeRankingJson(std::ostream& out, const Trace& trace, const HeadSort& sort,
                      const std::vector<RankedHead>& ranking);
void writeRankingTable(std::ostream& out, const Trace& trace, const HeadSort& sort,
                       const std::vector<RankedHead>& ranking);

} // namespace attnlab
