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

private:
    Affine<T> m_input; ///< x·W + b
    Affine<T> m_state; ///< s·U + c
};

/// The GRUs `name`.forward and `name`.backward.
template <class T>
class BidirectionalGru {
public:
    BidirectionalGru(const Parameters<T>& parameters, const std::string& name);

    /// [forward state; backward state] for each row of a packed batch.
    Variable<T> states(Tape<T>& tape, Variable<T> x, const Packing& packing) const;

private:
    Gru<T> m_forward;
    Gru<T> m_backward;
};

} // namespace attnlab
