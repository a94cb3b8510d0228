#pragma once

#include "core/models/dense.h"
#include "core/models/weights.h"

namespace attnlab {

/// PyTorch's GRU, for one sequence. It reads the parameters that addGruShapes names, which must outlive it.
class Gru {
public:
    Gru(const Weights& weights, const std::string& name);

    /// r, z = σ(x·W + b + s·U + c), n = tanh(x·Wn + bn + r ⊙ (s·Un + cn)), s′ = (1 − z) ⊙ n + z ⊙ s
    FloatMatrix step(const FloatMatrix& x, const FloatMatrix& state) const;

    /// Row i is the state after reading row i of `inputs`, starting from zeros at one end.
    FloatMatrix run(const FloatMatrix& inputs, bool backward) const;

private:
    FloatMatrix advance(std::span<const float> projected, const FloatMatrix& state) const;

    Dense m_input;
    Dense m_state;
};

/// The GRUs `name`.forward and `name`.backward.
class BidirectionalGru {
public:
    BidirectionalGru(const Weights& weights, const std::string& name);

    /// [forward state; backward state] for each row.
    FloatMatrix states(const FloatMatrix& inputs) const;

private:
    Gru m_forward;
    Gru m_backward;
};

} // namespace attnlab
