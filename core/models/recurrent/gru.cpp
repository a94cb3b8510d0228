#include "core/models/recurrent/gru.h"

#include "core/models/operations/operations.h"

namespace attnlab {
namespace {

/// `gates` is [r z n]. dr, dz and dn are with respect to the sums inside σ and tanh.
template <class T>
void gatedBackward(Variable<T> p, Variable<T> q, Variable<T> state, MatrixSpan<T> gates, MatrixSpan<T> dNext)
{
    const int d = state.cols();
    for (int i = 0; i < state.rows(); ++i)
#pragma omp simd
        for (int j = 0; j < d; ++j) {
            const T r = gates(i, j);
            const T z = gates(i, d + j);
            const T n = gates(i, 2 * d + j);
            const T dn = dNext(i, j) * (1 - z) * (1 - n * n);
            const T dz = dNext(i, j) * (state.value(i, j) - n) * z * (1 - z);
            const T dr = dn * q.value(i, 2 * d + j) * r * (1 - r);
            state.gradient(i, j) += dNext(i, j) * z;
            p.gradient(i, j) += dr;
            p.gradient(i, d + j) += dz;
            p.gradient(i, 2 * d + j) += dn;
            q.gradient(i, j) += dr;
            q.gradient(i, d + j) += dz;
            q.gradient(i, 2 * d + j) += dn * r;
        }
}

/// The next state. With p = x·W + b and q = s·U + c, each split in three:
/// r = σ(p_r + q_r), z = σ(p_z + q_z), n = tanh(p_n + r ⊙ q_n), s′ = (1 − z) ⊙ n + z ⊙ s
template <class T>
typename Gru<T>::Opened gated(Tape<T>& tape, Variable<T> p, Variable<T> q, Variable<T> state)
{
    const int d = state.cols();
    const MatrixSpan<T> next = tape.room(state.rows(), d);
    const MatrixSpan<T> gates = tape.room(state.rows(), 3 * d);
    const MatrixSpan<T> r = gates.middleCols(0, d);
    const MatrixSpan<T> z = gates.middleCols(d, d);
    const MatrixSpan<T> n = gates.middleCols(2 * d, d);
    for (int i = 0; i < state.rows(); ++i) {
#pragma omp simd
        for (int j = 0; j < 2 * d; ++j)
            gates(i, j) = p.value(i, j) + q.value(i, j);
        kernels<T>().sigmoid(gates.middleRows(i, 1).middleCols(0, 2 * d));
#pragma omp simd
        for (int j = 0; j < d; ++j)
            n(i, j) = p.value(i, 2 * d + j) + r(i, j) * q.value(i, 2 * d + j);
        kernels<T>().tanh(n.middleRows(i, 1));
#pragma omp simd
        for (int j = 0; j < d; ++j)
            next(i, j) = (1 - z(i, j)) * n(i, j) + z(i, j) * state.value(i, j);
    }
    return {p, q, gates, tape.record(GradientForm::General, {p, q, state}, next, [gates](const Operation<T>& op) {
                gatedBackward(op.inputs[0], op.inputs[1], op.inputs[2], gates, op.output.gradient);
            })};
}

} // namespace

template <class T>
Gru<T>::Gru(const Parameters<T>& parameters, const std::string& name)
    : m_input(affineLayer(parameters.at(name + ".W"), parameters.at(name + ".b"))),
      m_state(affineLayer(parameters.at(name + ".U"), parameters.at(name + ".c")))
{
}

template <class T>
auto Gru<T>::open(Tape<T>& tape, Variable<T> x, Variable<T> state) const -> Opened
{
    const Variable<T> projected = mapped(tape, m_input, x);
    return gated(tape, projected, mapped(tape, m_state, state), state);
}

template <class T>
Variable<T> Gru<T>::run(Tape<T>& tape, Variable<T> x, const Packing& packing, bool fromTheEnd) const
{
    const Variable<T> projected = mapped(tape, m_input, x); // it needs no state, so all positions go at once
    std::vector<Variable<T>> states(packing.longest());
    Variable<T> state = tape.zeros(0, m_state.inputs());
    for (int i = 0; i < packing.longest(); ++i) {
        const int position = fromTheEnd ? packing.longest() - 1 - i : i;
        const int rows = packing.rowsAt(position);
        if (rows > state.rows()) // these sequences begin here
            state = joined(tape, {state, tape.zeros(rows - state.rows(), state.cols())}, true);
        state = state.topRows(rows);
        state = states[position] =
            gated(tape, projected.middleRows(packing.firstRow(position), rows), mapped(tape, m_state, state), state)
                .next;
    }
    return joined(tape, std::move(states), true);
}

template <class T>
Variable<T> Gru<T>::bothWays(Tape<T>& tape, const Gru& backward, Variable<T> x, const Packing& packing) const
{
    return joined(tape, {run(tape, x, packing, false), backward.run(tape, x, packing, true)});
}

template class Gru<float>;
template class Gru<double>;

} // namespace attnlab
