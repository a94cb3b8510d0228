#pragma once

#include "core/models/affine.h"
#include "core/models/packing.h"
#include "core/models/tape.h"

namespace attnlab {

/// PyTorch's GRU, with the parameters that addGruShapes names. Each row belongs to another sequence.
template <class T>
class Gru {
public:
    Gru(const Parameters<T>& parameters, const std::string& name);

    Variable<T> step(Tape<T>& tape, Variable<T> x, Variable<T> state) const;
    /// The state at every row of a packed batch, starting from zeros at one end of each sequence.
    Variable<T> run(Tape<T>& tape, Variable<T> x, const Packing& packing, bool fromTheEnd) const;

    /// [this state from the start; the state of `backward` from the end]
    Variable<T> bothWays(Tape<T>& tape, const Gru& backward, Variable<T> x, const Packing& packing) const;

private:
    Affine<T> m_input; ///< x·W + b
    Affine<T> m_state; ///< s·U + c
};

} // namespace attnlab
