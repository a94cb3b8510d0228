#include "core/models/gru.h"

#include "core/base/algebra.h"

namespace attnlab {

Gru::Gru(const Weights& weights, const std::string& name)
    : m_inputWeights(weights.at(name + ".W")), m_inputBias(weights.at(name + ".b")),
      m_stateWeights(weights.at(name + ".U")), m_stateBias(weights.at(name + ".c"))
{
}

FloatMatrix Gru::step(const FloatMatrix& x, const FloatMatrix& state) const
{
    return advance(affine(x, m_inputWeights, m_inputBias).row(0), state);
}

FloatMatrix Gru::advance(std::span<const float> projected, const FloatMatrix& state) const
{
    const int d = state.cols();
    FloatMatrix gates = affine(state, m_stateWeights, m_stateBias); // becomes [r z n]
    for (int j = 0; j < 2 * d; ++j)
        gates(0, j) += projected[j];
    kernels<float>().sigmoid(gates.span().middleCols(0, 2 * d));
    for (int j = 0; j < d; ++j)
        gates(0, 2 * d + j) = projected[2 * d + j] + gates(0, j) * gates(0, 2 * d + j);
    kernels<float>().tanh(gates.span().middleCols(2 * d, d));

    FloatMatrix next(1, d);
    for (int j = 0; j < d; ++j)
        next(0, j) = (1 - gates(0, d + j)) * gates(0, 2 * d + j) + gates(0, d + j) * state(0, j);
    return next;
}

FloatMatrix Gru::run(const FloatMatrix& inputs, bool backward) const
{
    const FloatMatrix projected = affine(inputs, m_inputWeights, m_inputBias);
    FloatMatrix state(1, m_stateWeights.rows());
    FloatMatrix states(inputs.rows(), state.cols());
    for (int i = 0; i < inputs.rows(); ++i) {
        const int row = backward ? inputs.rows() - 1 - i : i;
        state = advance(projected.row(row), state);
        std::copy_n(state.values().begin(), state.cols(), states.row(row).begin());
    }
    return states;
}

FloatMatrix bidirectionalStates(const Weights& weights, const std::string& name, const FloatMatrix& inputs)
{
    return sideBySide(Gru(weights, name + ".forward").run(inputs, false),
                      Gru(weights, name + ".backward").run(inputs, true));
}

} // namespace attnlab
