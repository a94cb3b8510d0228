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

/// The weights or the scores in some rows of a site, and in a stretch of its columns.
struct SitePart {
    bool scores = false;
    std::vector<int> rows;
    int firstColumn = 0;
    int columns = 0;
};
/// With their labels, at full precision. Blocked scores are empty.
std::string siteCsv(const Site& site, const SitePart& part);
/// The same numbers as a float64 `.npy` array, without labels. A blocked score is −∞.
std::string siteNpy(const Site& site, const SitePart& part);

void writeRankingJson(std::ostream& out, const Trace& trace, const HeadSort& sort,
                      const std::vector<RankedHead>& ranking);
void writeRankingTable(std::ostream& out, const Trace& trace, const HeadSort& sort,
                       const std::vector<RankedHead>& ranking);

} // namespace attnlab
