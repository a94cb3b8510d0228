#pragma once

#include "core/attention/normalizer.h"
#include "core/attention/scorer.h"
#include "core/models/operations/tape.h"
#include "core/models/recurrent/packing.h"

namespace attnlab {

/// Row i belongs to sequence i, and column j to its j-th key. Past a sequence's end the score is −∞ and the weight 0.
template <class T>
struct AttendedSequences {
    Variable<T> scores;
    Variable<T> weights;
    Variable<T> context;
};

/// Attention as operations on a tape, for a batch in which each query has the keys of its own sequence.
template <class T>
class SequenceAttention {
public:
    /// The keys and values are in the order of Packing::rowsBySequence. The scorer must last as long as the tape's
    /// operations.
    SequenceAttention(Tape<T>& tape, const Scorer<T>& scorer, Variable<T> keys, Variable<T> values,
                      const Packing& packing);

    /// One query for each of the first sequences.
    AttendedSequences<T> attend(Variable<T> queries, const Normalizer& normalizer = {}) const;

private:
    Variable<T> prepare(Side side, Variable<T> rows) const;
    Variable<T> score(Variable<T> queries) const;
    Variable<T> normalized(Variable<T> scores, const Normalizer& normalizer) const;
    Variable<T> mix(Variable<T> weights) const;

    Tape<T>& m_tape;
    const Scorer<T>& m_scorer;
    const Packing& m_packing; ///< the tape's copy
    Variable<T> m_keys;       ///< prepared
    Variable<T> m_values;
};

} // namespace attnlab
