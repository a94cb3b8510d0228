#pragma once

#include "core/models/transformer/layers.h"

// An encoder or a decoder: the residual stream, and what each sublayer adds to it. Reading, writing, training and the
// arithmetic line all go through these three functions. They differ only in how they attend.

namespace attnlab {

enum class Sublayer { SelfAttention, CrossAttention, FeedForward };

template <class T>
struct TransformerLayer {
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

/// Each has a row for each word.
template <class T>
struct Embedded {
    Variable<T> words;
    Variable<T> positions; ///< empty if none are added
    Variable<T> sum;
    Variable<T> stream; ///< as the first layer finds it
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

template <class T>
struct Stack {
    Variable<T> tokens;            ///< vocabulary × width
    MatrixSpan<const T> positions; ///< learned ones, if there are any
    MatrixSpan<const T> segments;  ///< a row for the text up to its first `separator`, and one for the rest
    std::optional<PositionBias> positionBias;
    /// True: x + f(norm(x)) in each layer, and `norm` at the end. False: `norm` at the start, then norm(x + f(x)).
    bool normFirst = true;
    LayerNorm<T> norm;
    std::vector<TransformerLayer<T>> layers;
    bool sinusoidal = false; ///< in place of learned positions
    T tokenScale = 1;
    int separator = -1;
    int padding = -1; ///< RoBERTa counts positions on from this token's id, and the token itself does not count
    const std::uint16_t* bfloatTokens = nullptr; ///< if it is set, `tokens` gives only the shape
    std::optional<Affine<T>> patches;            ///< from a patch's pixels to its vector

    /// The table of tokens as an output layer.
    Affine<T> tokenMap() const
    {
        return {.weights = tokens.value, .outByIn = true, .threaded = true, .bfloats = bfloatTokens};
    }
    bool addsPositions() const { return sinusoidal || positions.rows > 0; }
    /// Of each layer, in order.
    std::vector<Sublayer> sublayers() const;

    /// Row i is the token ids[i] at the position places[i].
    Embedded<T> embed(Tape<T>& tape, std::vector<int> ids, const std::vector<int>& places) const;
    /// Some rows of a whole input, which decides their positions and segments. In a picture, the first row is the class
    /// token, and the others are the rows of `pixels`.
    Embedded<T> embedPart(Tape<T>& tape, std::span<const int> ids, ConstSpan<T> pixels, int first, int count) const;
    int segmentAt(std::span<const int> ids, int row) const;
    /// A sublayer that is `off` computes what it would add, and adds nothing.
    SublayerValues<T> pass(Tape<T>& tape, int layer, Sublayer sublayer, Variable<T> x, const Attend<T>& attend,
                           bool off = false) const;
    Variable<T> finish(Tape<T>& tape, Variable<T> x) const { return normFirst ? normed(tape, norm, x) : x; }

private:
    Variable<T> lookedUp(Tape<T>& tape, std::vector<int> ids) const;
    Embedded<T> placed(Tape<T>& tape, Variable<T> words, const std::vector<int>& places,
                       const std::vector<int>& segmentRows) const;
};

} // namespace attnlab
