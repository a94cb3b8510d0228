#pragma once

#include "core/models/operations/operations.h"
#include "core/models/recurrent/gru.h"
#include "core/models/recurrent/sequence_attention.h"

namespace attnlab {

/// One level of a hierarchical attention network, for classifying and for training alike. It makes a vector of each
/// sequence: Σ αᵢ·hᵢ, with h from a bidirectional GRU and α = softmax(tanh(hᵢ·W + b)·u).
template <class T>
class PoolingLevel {
public:
    struct Pooled {
        Variable<T> states; ///< h, sequence after sequence
        Variable<T> keys;   ///< tanh(h·W + b)
        AttendedSequences<T> attended;
    };

    /// The parameters' numbers must outlive it.
    PoolingLevel(const Parameters<T>& parameters, const std::string& name)
        : m_forward(parameters, name + ".forward"), m_backward(parameters, name + ".backward"),
          m_keyMap(affineLayer(parameters.at(name + ".pool.W"), parameters.at(name + ".pool.b"))),
          m_query(parameters.at(name + ".pool.u")), m_scorer(scorerOf<T>("dot", {}))
    {
    }

    Pooled pool(Tape<T>& tape, Variable<T> inputs, const Packing& packing, const Normalizer& normalizer = {}) const
    {
        const Variable<T> states =
            gathered(tape, m_forward.bothWays(tape, m_backward, inputs, packing), packing.rowsBySequence());
        const Variable<T> keys = squashed(tape, mapped(tape, m_keyMap, states));
        const Variable<T> queries = gathered(tape, m_query, std::vector(packing.sequences(), 0));
        return {states, keys, SequenceAttention<T>(tape, *m_scorer, keys, states, packing).attend(queries, normalizer)};
    }

private:
    Gru<T> m_forward;
    Gru<T> m_backward;
    Affine<T> m_keyMap;
    Variable<T> m_query;
    std::shared_ptr<const Scorer<T>> m_scorer;
};

} // namespace attnlab
