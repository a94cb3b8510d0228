#pragma once

#include "core/attention/variable.h"

// Multi-head attention (Vaswani et al. 2017), where M is X itself or, in cross-attention, the encoder's output:
//   Q = X·Wq,  K = M·Wk,  V = M·Wv
//   headᵢ = softmax(Qᵢ·Kᵢᵀ/√d)·Vᵢ
//   result = [head₁ … headₕ]·Wo

namespace attnlab {

/// Q, K and V, with one row for each token and the heads side by side.
template <class T>
struct Projections {
    Variable<T> queries;
    Variable<T> keys;
    Variable<T> values;

    /// Each head has its own block of Q's columns. With fewer key-value heads, a group of heads shares a block of K and
    /// of V (Ainslie et al. 2023).
    Projections ofHead(int head, int heads, int keyHeads) const
    {
        const auto block = [&](const Variable<T>& all, int blocks) {
            const int width = all.cols() / blocks;
            return all.middleCols(head * blocks / heads * width, width);
        };
        return {block(queries, heads), block(keys, keyHeads), block(values, keyHeads)};
    }
};

} // namespace attnlab
