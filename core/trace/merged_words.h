#pragma once

#include "core/trace/site_numbers.h"

namespace attnlab {

/// A site of pieces as a site of words, given the word of each row and each column, counted from 0 in order.
/// Weights are summed over a word's columns and averaged over its rows, so each row still sums to 1 (Clark et al.
/// 2019). Contexts are averaged likewise. A score is the mean of the visible ones, and no longer gives the weight.
/// `neighbour` is another head, whose mask may be the same.
SiteNumbers mergedWords(const SiteNumbers& pieces, const std::vector<int>& rowWords, const std::vector<int>& colWords,
                        const SiteNumbers* neighbour);

} // namespace attnlab
