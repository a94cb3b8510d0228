#pragma once

#include "core/models/transformer/block.h"

// An encoder or a decoder: the residual stream, and what each sublayer adds to it. Reading, writing, training and the
// arithmetic line all go through these three functions. They differ only in how they attend.

namespace attnlab {

/// Each has a row for each word.
template <class T>
struct Embedded {
    Variable<T> words;
    Variable<T> positions; ///< empty if none are added
    Variable<T> sum;
    Variable<T> stream; ///< as the first layer finds it
};

template <class T>
struct Stack {
    Variable<T> tokens;            ///< vocabulary × width
    MatrixSpan<const T> positions; ///< learned ones, if there are any
    MatrixSpan<const T> segments;  ///< a row for the text up to its first `separator`, and one for the rest
    std::optional<PositionBias> positionBias;
    /// True: x + f(norm(x)) in each layer, and `norm` at the end. False: `norm` at the start, then norm(x + f(x)).
    bool normFirst = true;
    LayerNorm<T> norm;
    std::vector<TransformerBlock<T>> layers;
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
    std::vector<Sublayer> sublayers() const { return sublayersOfBlock(!layers.empty() && layers[0].cross); }

    /// Row i is the token ids[i] at the position places[i].
    Embedded<T> embed(Tape<T>& tape, std::vector<int> ids, const std::vector<int>& places) const;
    /// Some rows of a whole input, which decides their positions and segments. In a picture, the first row is the class
    /// token, and the others are the rows of `pixels`.
    Embedded<T> embedPart(Tape<T>& tape, std::span<const int> ids, ConstSpan<T> pixels, int first, int count) const;
    /// Through one sublayer of one block.
    Variable<T> pass(Tape<T>& tape, int layer, Sublayer sublayer, Variable<T> x, const Attend<T>& attend,
                     bool off = false, const Observe<T>& observe = {}) const
    {
        return passThrough(layers[layer], sublayer, normFirst, off, tape, x, attend, observe);
    }
    Variable<T> finish(Tape<T>& tape, Variable<T> x) const { return normFirst ? normed(tape, norm, x) : x; }

private:
    Variable<T> lookedUp(Tape<T>& tape, std::vector<int> ids) const;
    Embedded<T> placed(Tape<T>& tape, Variable<T> words, const std::vector<int>& places,
                       const std::vector<int>& segmentRows) const;
};

} // namespace attnlab
