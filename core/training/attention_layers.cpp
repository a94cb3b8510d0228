#include "core/training/attention_layers.h"

#include "core/kernels/kernels.h"
#include "core/training/rows.h"

namespace attnlab {
namespace {

/// visit(sequence, position, that key's row) for every key of the first `sequences` sequences.
template <class Visit>
void forEachKey(const Packing& packing, int sequences, Visit visit)
{
    for (int i = 0; i < sequences; ++i)
        for (int j = 0; j < packing.length(i); ++j)
            visit(i, j, packing.row(i, j));
}

} // namespace

template <class T>
AttentionLayers<T>::AttentionLayers(Tape<T>& tape, const Packing& packing)
    : m_tape(tape), m_packing(std::make_shared<Packing>(packing))
{
}

template <class T>
Variable<T> AttentionLayers<T>::dotScores(Var queries, Var keys, T factor) const
{
    const Var scores = m_tape.zeros(queries.rows(), m_packing->longest());
    forEachKey(*m_packing, queries.rows(), [&](int i, int j, int key) {
        scores.value(i, j) = factor * innerProduct(queries.value.row(i), keys.value.row(key));
    });
    m_tape.record([=, packing = m_packing] {
        forEachKey(*packing, queries.rows(), [&](int i, int j, int key) {
            addScaled(queries.gradient.row(i), keys.value.row(key), factor * scores.gradient(i, j));
            addScaled(keys.gradient.row(key), queries.value.row(i), factor * scores.gradient(i, j));
        });
    });
    return scores;
}

template <class T>
Variable<T> AttentionLayers<T>::additiveScores(Var queries, Var keys, Var v) const
{
    const Var scores = m_tape.zeros(queries.rows(), m_packing->longest());
    // One row, computed again on the way back: that is quicker than keeping a row for every query and key.
    const MatrixSpan<T> hidden = m_tape.scratch(1, v.cols());
    const auto computeHidden = [=](int i, int key) {
#pragma omp simd
        for (int c = 0; c < hidden.cols; ++c)
            hidden(0, c) = queries.value(i, c) + keys.value(key, c);
        kernels<T>().tanh(hidden);
    };
    forEachKey(*m_packing, queries.rows(), [&](int i, int j, int key) {
        computeHidden(i, key);
        scores.value(i, j) = innerProduct(hidden.row(0), v.value.row(0));
    });
    m_tape.record([=, packing = m_packing] {
        forEachKey(*packing, queries.rows(), [&](int i, int j, int key) {
            computeHidden(i, key);
            const T dScore = scores.gradient(i, j);
#pragma omp simd
            for (int c = 0; c < hidden.cols; ++c) {
                const T dSum = dScore * v.value(0, c) * (1 - hidden(0, c) * hidden(0, c));
                v.gradient(0, c) += dScore * hidden(0, c);
                queries.gradient(i, c) += dSum;
                keys.gradient(key, c) += dSum;
            }
        });
    });
    return scores;
}

template <class T>
Variable<T> AttentionLayers<T>::softmax(Var scores) const
{
    const Var weights = m_tape.zeros(scores.rows(), scores.cols());
    for (int i = 0; i < scores.rows(); ++i) {
        const MatrixSpan<T> visible = weights.value.middleRows(i, 1).middleCols(0, m_packing->length(i));
        addScaled(visible.row(0), scores.value.row(i));
        kernels<T>().softmax(visible, 1);
    }
    m_tape.record([=] { // de = α ⊙ (dα − α·dα)
        for (int i = 0; i < scores.rows(); ++i) {
            const T mean = innerProduct(weights.value.row(i), weights.gradient.row(i));
            for (int j = 0; j < scores.cols(); ++j)
                scores.gradient(i, j) += weights.value(i, j) * (weights.gradient(i, j) - mean);
        }
    });
    return weights;
}

template <class T>
Variable<T> AttentionLayers<T>::weightedSum(Var weights, Var values) const
{
    const Var sum = m_tape.zeros(weights.rows(), values.cols());
    forEachKey(*m_packing, weights.rows(),
               [&](int i, int j, int key) { addScaled(sum.value.row(i), values.value.row(key), weights.value(i, j)); });
    m_tape.record([=, packing = m_packing] {
        forEachKey(*packing, weights.rows(), [&](int i, int j, int key) {
            weights.gradient(i, j) += innerProduct(sum.gradient.row(i), values.value.row(key));
            addScaled(values.gradient.row(key), sum.gradient.row(i), weights.value(i, j));
        });
    });
    return sum;
}

template class AttentionLayers<float>;
template class AttentionLayers<double>;

} // namespace attnlab
