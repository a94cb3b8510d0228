#pragma once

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

/// A site's weights or scores with their labels, at full precision. Blocked scores are empty.
/// Rows that `progress` has not reached are left out.
std::string siteCsv(const Site& site, bool scores, const std::vector<RowProgress>& progress);
/// The same numbers as a float64 `.npy` array, without labels. A blocked score is −∞.
std::string siteNpy(const Site& site, bool scores, const std::vector<RowProgress>& progress);

} // namespace attnlab
