#pragma once

#include "core/models/decoding/translation.h"
#include "core/models/recurrent/translator_network.h"

namespace attnlab {

/// A trained GRU encoder-decoder. Immutable, so any number of threads may share one.
class Translator {
public:
    static constexpr int widestBeam = 32;

    /// Refuses weights that do not fit the design and the vocabularies.
    explicit Translator(TranslatorParts parts);
    Translator(Translator&&) = default; // no copy: the layers point into the weights

    /// Refuses an empty or overlong sentence and options that do not fit it. The model must outlive the work.
    Work<Translation> translate(std::string sentence, DecodingOptions options = {}) const;

    const TranslatorParts& parts() const { return m_parts; }
    const TranslatorNetwork<float>& network() const { return m_network; }
    const TranslatorDesign& design() const { return m_parts.design; }
    Wiring wiring() const { return m_parts.design.wiring; }
    bool attends() const { return wiring() != Wiring::None; }
    /// With its trained parameters. Meaningless unless attends().
    const Score& score() const { return m_score; }

    const FloatMatrix& combineWeights() const { return m_parts.weights.at("combine.W"); }
    const FloatMatrix& combineBias() const { return m_parts.weights.at("combine.b"); }

private:
    EncodedSource encode(std::string_view sentence) const;

    TranslatorParts m_parts;
    Score m_score;
    TranslatorNetwork<float> m_network;
};

/// A sentence for the user about the characters that the model never saw in training; "" if there are none.
std::string unknownCharactersNote(const std::vector<Piece>& pieces);

} // namespace attnlab
