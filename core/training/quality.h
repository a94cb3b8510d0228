#pragma once

#include "core/base/work.h"
#include "core/text/pairs.h"

namespace attnlab {

class Translator;

struct LengthQuality {
    int length = 0; ///< of the source, in words
    int sentences = 0;
    double quality = 0; ///< the mean of 1 − edit distance/longer length, over target pieces; 1 is perfect
    double exact = 0;   ///< the share that was translated without a fault
};

/// Translates each source greedily and compares it with its target. One entry for each length that occurs,
/// shortest first. Both arguments must outlive the work.
Work<std::vector<LengthQuality>> qualityByLength(const Translator& model, const std::vector<SentencePair>& pairs);

/// The fewest insertions, deletions and replacements that turn one sequence into the other.
int editDistance(const std::vector<int>& from, const std::vector<int>& to);

} // namespace attnlab
