#pragma once

#include "core/trace/trace.h"

namespace attnlab {

/// What a head does, each from 0 to 1. Rows that see only one key say nothing about a head, and are left out.
/// A weight that is not finite counts as 0.
struct HeadMeasures {
    double previousWord = 0; ///< the mean weight of query i on key i − 1
    double firstToken = 0;   ///< the mean weight on key 0
    double sharpness = 0;    ///< the mean of each row's largest weight
};

HeadMeasures headMeasures(const Site& site);

/// The mean weights of the heads in one layer of a part, without those that are switched off; zeros if all are.
/// Empty if there is no such layer.
Matrix meanOverHeads(const Trace& trace, const std::string& part, int layer);

} // namespace attnlab
