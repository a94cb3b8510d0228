#pragma once

#include "core/models/operations/affine.h"
#include "core/models/operations/tape.h"
#include "core/models/recurrent/packing.h"

namespace attnlab {

/// PyTorch's GRU, with the parameters that addGruShapes names. Each row belongs to another sequence.
template <class T>
class Gru {
public:
    struct Opened {
        Variable<T> ofInput;       ///< x·W + b, for r, z and n side by side
        Variable<T> ofState;       ///< s·U + c, likewise
        MatrixSpan<const T> gates; ///< [r z n]
        Variable<T> next;
    };

    Gru(const Parameters<T>& parameters, const std::string& name);

    Variable<T> step(Tape<T>& tape, Variable<T> x, Variable<T> state) const { return open(tape, x, state).next; }
    Opened open(Tape<T>& tape, Variable<T> x, Variable<T> state) const;
    /// The state at every row of a packed batch, starting from zeros at one end of each sequence.
    Variable<T> run(Tape<T>& tape, Variable<T> x, const Packing& packing, bool fromTheEnd) const;

    /// [this state from the start; the state of `backward` from the end]
    Variable<T> bothWays(Tape<T>& tape, const Gru& backward, Variable<T> x, const Packing& packing) const;

    const Affine<T>& inputMap() const { return m_input; }
    const Affine<T>& stateMap() const { return m_state; }

private:
    Affine<T> m_input; ///< x·W + b
    Affine<T> m_state; ///< s·U + c
};

} // namespace attnlab
