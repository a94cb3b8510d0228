#include "core/models/gru.h"

#include "core/kernels/kernels.h"

namespace attnlab {

Gru::Gru(const Weights& weights, const std::string& name)
    : m_input(weights.at(name + ".W"), weights.at(name + ".b")),
      m_state(weights.at(name + ".U"), weights.at(name + ".c"))
{
}

FloatMatrix Gru::step(const FloatMatrix& x, const FloatMatrix& state) const
{
    return advance(m_input(x).row(0), state);
}

FloatMatrix Gru::advance(std::span<const float> projected, const FloatMatrix& state) const
{
    const int d = state.cols();
    FloatMatrix gates = m_state(state); // becomes [r z n]
    float* const r = gates.values().data();
    const float* const z = r + d;
    float* const n = r + 2 * d;
    kernels<float>().addScaled(r, projected.data(), 2 * d, 1);
    kernels<float>().sigmoid(gates.span().middleCols(0, 2 * d));
#pragma omp simd
    for (int j = 0; j < d; ++j)
        n[j] = projected[2 * d + j] + r[j] * n[j];
    kernels<float>().tanh(gates.span().middleCols(2 * d, d));

    FloatMatrix next = state;
    float* const s = next.values().data();
#pragma omp simd
    for (int j = 0; j < d; ++j)
        s[j] = (1 - z[j]) * n[j] + z[j] * s[j];
    return next;
}

FloatMatrix Gru::run(const FloatMatrix& inputs, bool backward) const
{
    const FloatMatrix projected = m_input(inputs);
    FloatMatrix state(1, m_state.inputs());
    FloatMatrix states(inputs.rows(), state.cols());
    for (int i = 0; i < inputs.rows(); ++i) {
        const int row = backward ? inputs.rows() - 1 - i : i;
        state = advance(projected.row(row), state);
        std::copy_n(state.values().begin(), state.cols(), states.row(row).begin());
    }
    return states;
}

BidirectionalGru::BidirectionalGru(const Weights& weights, const std::string& name)
    : m_forward(weights, name + ".forward"), m_backward(weights, name + ".backward")
{
}

FloatMatrix BidirectionalGru::states(const FloatMatrix& inputs) const
{
    return sideBySide(m_forward.run(inputs, false), m_backward.run(inputs, true));
}

} // namespace attnlab
