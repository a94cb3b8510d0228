#pragma once

#include "core/models/translator.h"

namespace attnlab {

/// The decoder at work on one sentence: a function from one step to the next. Its arguments must outlive it.
class Decoding {
public:
    /// Refuses options that do not fit the sentence or the model.
    Decoding(const Translator& model, const EncodedSource& source, const DecodingOptions& options);

    int stepLimit() const { return m_stepLimit; }

    /// Step t, which follows from the piece chosen in `before` (null at first).
    /// It chooses the forced piece if there is one, and otherwise the likeliest.
    DecoderStep step(int t, const DecoderStep* before) const;

    Work<Beam> search(int width) const;

private:
    /// The `count` likeliest pieces of a step, best first.
    std::vector<Prediction> likeliest(const DecoderStep& step, int count) const;
    void collectForcedPieces();
    void checkForcedWeights() const;
    void attend(int t, MatrixSpan<const float> query, const DecoderStep* before, DecoderStep& step) const;

    const Translator& m_model;
    const EncodedSource& m_source;
    const DecodingOptions& m_options;
    std::optional<Attention<float>> m_attention;
    std::map<int, Piece> m_forcedPieces;
    int m_stepLimit = 0;
};

void choosePiece(DecoderStep& step, const Piece& piece);

} // namespace attnlab
