#pragma once

#include "core/base/lists.h"
#include "core/models/decoding/sampling.h"
#include "core/models/transformer/network.h"

// A network reads its input at once, then writes a word at a time from its cache.

namespace attnlab {

struct WritingOptions {
    int steps = 0;
    PieceName name;
    WhatIfs whatIfs;
    std::map<int, int> forced; ///< ids, by step
    std::optional<Sampling> sampling;
    int beamWidth = 1;
    bool readsLast = false; ///< the last word written is read too, so that every word of a continued text has a row
    bool keepsStreams = true;
    FloatMatrix pixels; ///< of a picture, a row for each patch
};

template <class T>
struct NetworkRun {
    std::vector<int> input;
    std::pair<int, int> typed{0, std::numeric_limits<int>::max()}; ///< in a chat form, the question's stretch of it
    std::vector<int> decoderInput; ///< the prompt or the start token, then what it wrote and read again
    std::vector<WordChoice> written;
    std::optional<WordChoice> foreseen; ///< what a decoder with no step to take would have written
    std::map<int, WordChoice> filled;   ///< by row, what an encoder alone says of each mask or of the class token
    bool stopped = false;               ///< it wrote the stop token
    std::string text;                   ///< what it wrote, if it has a tokenizer
    Beam beam;
    NetworkState<T> state;
    /// Queries × keys, as the model computed them, with 0 where the look-ahead mask blocks. A head that is off has them
    /// too.
    std::map<HeadId, BasicMatrix<T>> weights;

    std::vector<int> output() const
    {
        return collect(written, [](const WordChoice& token) { return token.chosen.piece.id; });
    }
};

/// The network must outlive the work, and the input must not be empty.
template <class T>
Work<NetworkRun<T>> runNetwork(const Network<T>& network, std::vector<int> input, WritingOptions options);

} // namespace attnlab
