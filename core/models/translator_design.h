#pragma once

#include "core/files/safetensors.h"
#include "core/models/weights.h"
#include "core/text/subwords.h"

#include <array>
#include <set>
#include <string>
#include <string_view>

namespace attnlab {

enum class Wiring {
    Luong, ///< sₜ = GRU(sₜ₋₁, yₜ₋₁); attend with sₜ; h̃ = tanh([c; sₜ]·Wc + bc)
    Bahdanau, ///< attend with sₜ₋₁; sₜ = GRU(sₜ₋₁, [yₜ₋₁; c]); h̃ = tanh([c; sₜ; yₜ₋₁]·Wc + bc)
    None ///< as Luong, but c is always the encoder's final state
};

inline const std::vector<std::string> wiringNames{"luong", "bahdanau", "none"};
/// Stands before the names of the score's parameters among the weights.
constexpr std::string_view scorePrefix = "score.";

/// The shape of an encoder-decoder. The defaults are those of the bundled models.
struct TranslatorDesign {
    std::string score = "general"; ///< unused when the wiring is None
    Wiring wiring = Wiring::Luong;
    bool inputFeeding = false; ///< h̃ₜ₋₁ joins the GRU's input; not with the Bahdanau wiring
    int embeddingWidth = 128;  ///< also the width of h̃, since the output layer is the target embeddings
    int stateWidth = 256;      ///< of the decoder; each direction of the encoder has half
    int attentionWidth = 128;  ///< of the hidden layer in the additive and concat scores

    void validate() const;
    WeightShapes shapes(int sourcePieces, int targetPieces) const;

    static TranslatorDesign from(const Metadata& metadata);
};

/// A word that the training's sources have less often than this is rare.
constexpr int commonWordUses = 20;

/// Everything in a translator's file.
struct TranslatorParts {
    TranslatorDesign design;
    std::string task; ///< for people: "English to French"
    Subwords source;
    Subwords target;
    Weights weights;
    std::set<std::string> commonWords; ///< of the training's sources; empty if that is not known

    static TranslatorParts from(TensorFile file);
    TensorFile file() const;
};

} // namespace attnlab
