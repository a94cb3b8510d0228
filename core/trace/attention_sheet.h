#pragma once

#include "core/trace/trace.h"

namespace attnlab {

/// score, mask (only with a mask or a window), normalize, weigh, sum; then `later`.
std::vector<std::string> attentionStages(const AttentionOptions& options, const std::vector<std::string>& later = {});

/// An empty sheet for one row of a site, with the key in focus chosen.
Sheet startSheet(const Site& site, int row, const SheetRequest& request);

/// Adds the stages and blocks of one row's attention to a sheet that has the query, the keys and any values.
/// `valueNoun` is what the sentences call the values.
void addAttention(Sheet& sheet, const AttentionOptions& options, const Site& site, int row,
                  const std::string& valueNoun = "values");

} // namespace attnlab
