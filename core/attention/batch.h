#pragma once

#include "core/attention/attention.h"

namespace attnlab {

/// Numbers in row-major order.
template <class T>
struct Tensor {
    std::vector<int> shape;
    std::vector<T> values;
};

template <class T>
struct BatchResult {
    Tensor<T> contexts; ///< (batch, queries, value width)
    Tensor<T> weights;  ///< (batch, queries, length)
};

/// Attention for each item of a batch, in parallel, for float or double. Throws Error if the sizes do not fit.
///
/// queries: (batch, hidden) for one query each, or (batch, queries, hidden)
/// keys:    (batch, length, hidden)
/// values:  (batch, length, value width)
/// masks:   none, or one per item, each combined with the mask in `options`
template <class T>
BatchResult<T> attendBatch(const Tensor<T>& queries, const Tensor<T>& keys, const Tensor<T>& values,
                           const AttentionOptions& options = {}, const std::vector<Mask>& masks = {});

/// The same with the keys as values: 2×10 queries and 2×5×10 keys give 2×1×10 contexts.
template <class T>
BatchResult<T> attendBatch(const Tensor<T>& queries, const Tensor<T>& keys, const AttentionOptions& options = {},
                           const std::vector<Mask>& masks = {})
{
    return attendBatch(queries, keys, keys, options, masks);
}

} // namespace attnlab
