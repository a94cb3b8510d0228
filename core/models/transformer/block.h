#pragma once

#include "core/models/transformer/layers.h"

// The transformer block (Vaswani et al. 2017). Each of its sublayers adds to the residual stream x:
//   x ← x + MultiHeadAttention(norm(x))
//   x ← x + FeedForward(norm(x))
// The original puts each norm after the sum. A decoder that follows an encoder has cross-attention between the two.

namespace attnlab {

enum class Sublayer { SelfAttention, CrossAttention, FeedForward };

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

template <class T>
struct SublayerValues {
    Variable<T> read;   ///< the stream, after any norm
    Variable<T> hidden; ///< of a feed-forward layer, before its activation
    Variable<T> gate;   ///< of a gated one
    Variable<T> inner;  ///< the heads' contexts side by side, or the hidden layer after its activation
    Variable<T> added;
    Variable<T> sum;
    Variable<T> stream; ///< as the next sublayer finds it
};

/// From what an attention layer reads to its heads' contexts, side by side.
template <class T>
using Attend = std::function<Variable<T>(const AttentionLayer<T>& layer, Variable<T> read)>;

/// A sublayer that is `off` computes what it would add, and adds nothing.
template <class T>
SublayerValues<T> passThrough(const TransformerBlock<T>& block, Sublayer sublayer, bool normFirst, bool off,
                              Tape<T>& tape, Variable<T> x, const Attend<T>& attend);

} // namespace attnlab
