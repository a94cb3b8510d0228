#pragma once

#include "core/training/recurrent_layers.h"

#include <memory>

namespace attnlab {

/// The differentiable steps of attention over a packed batch. Row i of the queries, scores and weights belongs to
/// sequence i, and column j to its j-th key; columns past a sequence's end get no weight.
template <class T>
class AttentionLayers {
public:
    using Var = Variable<T>;

    AttentionLayers(Tape<T>& tape, const Packing& packing);

    /// factor·q·k
    Var dotScores(Var queries, Var keys, T factor) const;
    /// v·tanh(q + k), for queries and keys that are already projected
    Var additiveScores(Var queries, Var keys, Var v) const;
    Var softmax(Var scores) const;
    /// Σⱼ αⱼ·vⱼ
    Var weightedSum(Var weights, Var values) const;

private:
    Tape<T>& m_tape;
    std::shared_ptr<const Packing> m_packing; ///< shared with the tape's records
};

} // namespace attnlab
