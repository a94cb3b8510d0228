#pragma once

#include "core/trace/trace.h"

namespace attnlab {

/// u_j = tanh(h_j·W + b), α = softmax(u_j·u), result = Σ α_j·h_j (Yang et al. 2016)
struct Pooling {
    Matrix states; ///< h
    Matrix weights;
    Matrix bias; ///< may be empty
    Matrix query;
    Matrix keys;
    bool editable = false; ///< the numbers are the scene's inputs
};

std::vector<std::string> poolingStages(const AttentionOptions& options, const std::vector<std::string>& later = {});
/// `item` is what a row is: "word" or "sentence".
Sheet poolingSheet(const Pooling& pooling, const AttentionOptions& options, const Site& site,
                   const SheetRequest& request, const std::string& item);

} // namespace attnlab
