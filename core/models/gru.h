#pragma once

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

    const FloatMatrix& m_inputWeights;
    const FloatMatrix& m_inputBias;
    const FloatMatrix& m_stateWeights;
    const FloatMatrix& m_stateBias;
};

/// [forward state; backward state] for each row, from the GRUs `name`.forward and `name`.backward.
FloatMatrix bidirectionalStates(const Weights& weights, const std::string& name, const FloatMatrix& inputs);

} // namespace attnlab
