#pragma once

#include "core/models/recurrent/translator_design.h"
#include "core/models/transformer/network.h"

namespace attnlab {

class TrainedTransformer;

/// An encoder-decoder transformer that this program trains: norm first, sinusoidal positions, ReLU, and embeddings
/// scaled by √d, of which the target's are also the output layer. The defaults are those of `en-fr-transformer`.
struct TransformerDesign {
    using Model = TrainedTransformer;

    int width = 128;
    int heads = 4;
    int layers = 2; ///< in the encoder, and as many in the decoder
    int hiddenWidth = 384;
    bool translates = true; ///< otherwise it is a decoder alone, with rotary positions, which continues a text

    void validate() const;
    WeightShapes shapes(int sourcePieces, int targetPieces) const;
    /// The parameters' numbers must outlive it.
    template <class T>
    Network<T> network(const Parameters<T>& parameters) const;

    static TransformerDesign from(const Metadata& metadata);
    Metadata metadata() const;
};

using TransformerParts = PairParts<TransformerDesign>;

} // namespace attnlab
