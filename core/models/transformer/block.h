#pragma once

#include "core/models/transformer/layers.h"

// The transformer block (Vaswani et al. 2017). Each of its sublayers adds to the residual stream x:
//   x ← x + MultiHeadAttention(norm(x))
//   x ← x + FeedForward(norm(x))
// The original puts each norm after the sum. A decoder that follows an encoder has cross-attention between the two.

namespace attnlab {

enum class Sublayer { SelfAttention, CrossAttention, FeedForward };

/// Those of a block, in order.
inline std::vector<Sublayer> sublayersOfBlock(bool crosses)
{
    if (crosses)
        return {Sublayer::SelfAttention, Sublayer::CrossAttention, Sublayer::FeedForward};
    return {Sublayer::SelfAttention, Sublayer::FeedForward};
}

template <class T>
struct TransformerBlock {
    AttentionLayer<T> self;
    FeedForward<T> feedForward;
    std::optional<AttentionLayer<T>> cross;

    const AttentionLayer<T>& attention(Sublayer which) const
    {
        return which == Sublayer::CrossAttention && cross ? *cross : self;
    }
    const LayerNorm<T>& norm(Sublayer which) const
    {
        return which == Sublayer::FeedForward ? feedForward.norm : attention(which).norm;
    }
};

/// What a sublayer computes on its way.
enum class BlockValue {
    Normed,    ///< the residual stream, normalized first
    Contexts,  ///< of the heads, side by side
    Projected, ///< those through the output projection
    Hidden,    ///< the MLP's first layer
    Gate,
    Activated,
    RouterScores,
    Routed,       ///< the experts' weights
    ExpertHidden, ///< these three for each expert in turn
    ExpertActivated,
    ExpertOutput,
    Fed,    ///< the MLP's result
    Stream, ///< the residual stream with that added
    Sum,    ///< the same, where it is still to be normalized
    NormedSum
};

/// Sees each value as it is computed. Plans, sheets and backward stages all follow from that order.
template <class T>
using Observe = std::function<void(BlockValue, Variable<T>)>;

/// From what an attention layer reads to its heads' contexts, side by side.
template <class T>
using Attend = std::function<Variable<T>(const AttentionLayer<T>& layer, Variable<T> read)>;

/// Returns the residual stream after it. A sublayer that is `off` computes what it would add, and adds nothing.
template <class T>
Variable<T> passThrough(const TransformerBlock<T>& block, Sublayer sublayer, bool normFirst, bool off, Tape<T>& tape,
                        Variable<T> x, const Attend<T>& attend, const Observe<T>& observe);

} // namespace attnlab
