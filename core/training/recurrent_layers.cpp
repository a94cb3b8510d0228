#include "core/training/recurrent_layers.h"

#include "core/kernels/kernels.h"
#include "core/training/layers.h"

#include <numeric>

namespace attnlab {

Packing::Packing(std::vector<int> lengths) : m_lengths(std::move(lengths)), m_ranks(m_lengths.size())
{
    std::vector<int> order(m_lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return m_lengths[a] > m_lengths[b]; });
    m_firstRows.resize(m_lengths[order.front()] + 1);
    for (int rank = 0; rank < sequences(); ++rank) {
        m_ranks[order[rank]] = rank;
        for (int position = 0; position < m_lengths[order[rank]]; ++position)
            ++m_firstRows[position + 1];
    }
    std::partial_sum(m_firstRows.begin(), m_firstRows.end(), m_firstRows.begin());
}

template <class T>
GruLayer<T>::GruLayer(Tape<T>& tape, const std::string& name)
    : m_tape(tape), m_inputWeights(tape.parameter(name + ".W")), m_inputBias(tape.parameter(name + ".b")),
      m_stateWeights(tape.parameter(name + ".U")), m_stateBias(tape.parameter(name + ".c"))
{
}

template <class T>
Variable<T> GruLayer<T>::project(Variable<T> x) const
{
    return Layers<T>{m_tape}.affine(x, m_inputWeights, m_inputBias);
}

// With p = x·W + b and q = s·U + c, each split in three:
// r = σ(p_r + q_r), z = σ(p_z + q_z), n = tanh(p_n + r ⊙ q_n), s′ = (1 − z) ⊙ n + z ⊙ s
template <class T>
Variable<T> GruLayer<T>::step(Variable<T> projected, Variable<T> state) const
{
    const int rows = state.rows();
    const int d = state.cols();
    const Variable<T> p = projected;
    const Variable<T> q = Layers<T>{m_tape}.affine(state, m_stateWeights, m_stateBias);
    const Variable<T> next = m_tape.zeros(rows, d);
    const MatrixSpan<T> gates = m_tape.scratch(rows, 3 * d);
    const MatrixSpan<T> r = gates.middleCols(0, d);
    const MatrixSpan<T> z = gates.middleCols(d, d);
    const MatrixSpan<T> n = gates.middleCols(2 * d, d);

    for (int i = 0; i < rows; ++i) {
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
            next.value(i, j) = n(i, j) + z(i, j) * (state.value(i, j) - n(i, j));
    }

    m_tape.record([=] {
        for (int i = 0; i < rows; ++i)
#pragma omp simd
            for (int j = 0; j < d; ++j) {
                // dr, dz and dn are with respect to the sums inside σ and tanh.
                const T dNext = next.gradient(i, j);
                const T dn = dNext * (1 - z(i, j)) * (1 - n(i, j) * n(i, j));
                const T dz = dNext * (state.value(i, j) - n(i, j)) * z(i, j) * (1 - z(i, j));
                const T dr = dn * q.value(i, 2 * d + j) * r(i, j) * (1 - r(i, j));
                state.gradient(i, j) += dNext * z(i, j);
                p.gradient(i, j) += dr;
                p.gradient(i, d + j) += dz;
                p.gradient(i, 2 * d + j) += dn;
                q.gradient(i, j) += dr;
                q.gradient(i, d + j) += dz;
                q.gradient(i, 2 * d + j) += dn * r(i, j);
            }
    });
    return next;
}

template <class T>
Variable<T> GruLayer<T>::run(Variable<T> x, const Packing& packing, bool backward) const
{
    const Layers<T> layers{m_tape};
    const Variable<T> projected = project(x);
    std::vector<Variable<T>> states(packing.longest());
    Variable<T> state = m_tape.zeros(0, m_stateWeights.rows());
    for (int i = 0; i < packing.longest(); ++i) {
        const int position = backward ? packing.longest() - 1 - i : i;
        const int rows = packing.rowsAt(position);
        if (rows > state.rows()) // these sequences begin here
            state = layers.stacked({state, m_tape.zeros(rows - state.rows(), state.cols())});
        state = states[position] = step(projected.middleRows(packing.firstRow(position), rows), state.topRows(rows));
    }
    return layers.stacked(states);
}

template <class T>
Variable<T> bidirectionalGru(Tape<T>& tape, const std::string& name, Variable<T> x, const Packing& packing)
{
    return Layers<T>{tape}.sideBySide({GruLayer<T>(tape, name + ".forward").run(x, packing, false),
                                       GruLayer<T>(tape, name + ".backward").run(x, packing, true)});
}

template class GruLayer<float>;
template class GruLayer<double>;
template Variable<float> bidirectionalGru(Tape<float>&, const std::string&, Variable<float>, const Packing&);
template Variable<double> bidirectionalGru(Tape<double>&, const std::string&, Variable<double>, const Packing&);

} // namespace attnlab
