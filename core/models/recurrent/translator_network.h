#pragma once

#include "core/attention/scorer.h"
#include "core/models/recurrent/gru.h"
#include "core/models/recurrent/translator_design.h"

namespace attnlab {

/// The layers of a GRU encoder-decoder and their wiring, for translating and for training alike.
template <class T>
class TranslatorNetwork {
public:
    struct Encoded {
        Variable<T> keys;    ///< packed as the embeddings were
        Variable<T> summary; ///< for each sentence, [last forward state; first backward state]
    };
    /// One row for each sentence.
    struct Step {
        Variable<T> state;
        Variable<T> combined; ///< h̃
    };
    using ContextFor = std::function<Variable<T>(Variable<T> query)>;

    /// The parameters' numbers must outlive it.
    TranslatorNetwork(const TranslatorDesign& design, const Parameters<T>& parameters);

    Encoded encode(Tape<T>& tape, Variable<T> embeddings, const Packing& packing) const;
    /// The decoder's step from `y`, the embedding of the piece before, and the state and h̃ of the step before.
    Step step(Tape<T>& tape, Variable<T> y, Variable<T> state, Variable<T> combined,
              const ContextFor& contextFor) const;

    const Gru<T>& encoder(bool backward) const { return backward ? m_backward : m_forward; }
    const Gru<T>& decoder() const { return m_decoder; }
    /// Null without attention.
    const std::shared_ptr<const Scorer<T>>& scorer() const { return m_scorer; }
    /// From h̃ to the logits. Its weights are the target embeddings.
    const Affine<T>& output() const { return m_output; }

private:
    TranslatorDesign m_design;
    Gru<T> m_forward;
    Gru<T> m_backward;
    Gru<T> m_decoder;
    Affine<T> m_combine;
    Affine<T> m_output;
    std::shared_ptr<const Scorer<T>> m_scorer;
};

} // namespace attnlab
