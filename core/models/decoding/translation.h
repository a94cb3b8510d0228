#pragma once

#include "core/attention/attention.h"
#include "core/models/decoding/sampling.h"

#include <map>
#include <optional>

// What a Translator is asked, and all that it computes. S is the number of source pieces, e the embedding width,
// d the state width and V the size of the target vocabulary. Steps count from 0.

namespace attnlab {

struct DecodingOptions {
    // These four, and forcedWeights, do nothing in a model without attention.
    Normalizer normalizer;
    Mask mask; ///< its keys are the source pieces, the final "</s>" included
    Window window;
    Matrix bias;

    std::map<int, std::string> forcedPieces; ///< step → raw target piece; wins over forcedTarget
    /// step → S weights that replace the computed ones. They are used as given, not normalized.
    std::map<int, std::vector<double>> forcedWeights;
    std::optional<std::string> forcedTarget; ///< a whole sentence, and then the stop piece

    int maxSteps = 0;  ///< 0 for a limit that suits the source's length and whatever is forced
    int beamWidth = 1; ///< 1 is greedy
    std::optional<Sampling> sampling;

    bool operator==(const DecodingOptions&) const = default;
};

/// Refuses weights that do not fit a sentence of this many pieces.
void checkForcedWeights(const std::map<int, std::vector<double>>& byStep, int pieces);

struct EncodedSource {
    std::vector<Piece> pieces; ///< lower-cased, and ending with "</s>"
    FloatMatrix embeddings;    ///< S × e
    FloatMatrix keys;          ///< S × d: [forward state; backward state]. They are the values too.
    /// 1 × d: [last forward state; first backward state]. It is the decoder's first state, and without attention
    /// also every context.
    FloatMatrix summary;

    FloatMatrix forwardStates() const { return keys.middleCols(0, keys.cols() / 2); }
    FloatMatrix backwardStates() const { return keys.middleCols(keys.cols() / 2, keys.cols() / 2); }
};

/// Every matrix here is one row.
struct DecoderStep {
    Piece previous;        ///< yₜ₋₁; "<s>" at first
    FloatMatrix embedding; ///< of `previous`
    FloatMatrix previousState;
    FloatMatrix state;
    /// Without attention only its context is set. Forced weights show in its weights and context.
    Attended<float> attended;
    FloatMatrix combined; ///< h̃ = tanh([c; sₜ]·Wc + bc), with the embedding too in the Bahdanau wiring
    FloatMatrix logits;   ///< h̃·Wout + bout, 1 × V
    WordChoice choice;
    bool weightsForced = false;
};

struct Translation {
    EncodedSource source;
    std::vector<DecoderStep> steps; ///< one for each piece written, the stop piece included
    std::string text;               ///< ordinary text, with a capital if the source had one
    bool stopped = false;           ///< false if it ran into the step limit
    Beam beam;                      ///< empty for greedy decoding
};

} // namespace attnlab
