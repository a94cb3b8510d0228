#include "core/models/recurrent/sequence_attention.h"

#include "core/attention/mix.h"
#include "core/models/operations/operations.h"

#include <limits>

namespace attnlab {
namespace {

/// Picks one sequence's share out of a batch, from spans and variables alike.
struct OneSequence {
    int index;
    int firstKey;
    int length;

    auto row(const auto& all) const { return all.middleRows(index, 1); }
    auto perKey(const auto& all) const { return row(all).middleCols(0, length); }
    auto keys(const auto& all) const { return all.middleRows(firstKey, length); }
};

void forEachSequence(const Packing& packing, int count, const auto& visit)
{
    for (int i = 0, firstKey = 0; i < count; firstKey += packing.length(i++))
        visit(OneSequence{i, firstKey, packing.length(i)});
}

} // namespace

template <class T>
SequenceAttention<T>::SequenceAttention(Tape<T>& tape, const Scorer<T>& scorer, Variable<T> keys, Variable<T> values,
                                        const Packing& packing)
    : m_tape(tape), m_scorer(scorer), m_packing(tape.keep(packing)), m_keys(prepare(Side::Keys, keys)), m_values(values)
{
}

template <class T>
AttendedSequences<T> SequenceAttention<T>::attend(Variable<T> queries, const Normalizer& normalizer) const
{
    const Variable<T> scores = score(prepare(Side::Queries, queries));
    const Variable<T> weights = normalized(scores, normalizer);
    return {scores, weights, mix(weights)};
}

template <class T>
Variable<T> SequenceAttention<T>::prepare(Side side, Variable<T> rows) const
{
    if (m_scorer.preparedWidth(side) == 0)
        return rows;
    const MatrixSpan<T> y = m_tape.room(rows.rows(), m_scorer.preparedWidth(side));
    m_scorer.prepare(side, rows.value, y);
    return m_tape.record(GradientForm::General, {rows}, y, [&scorer = m_scorer, side](const Operation<T>& op) {
        scorer.prepareBackward(side, op.inputs[0], op.output);
    });
}

template <class T>
Variable<T> SequenceAttention<T>::score(Variable<T> queries) const
{
    const MatrixSpan<T> scores = m_tape.room(queries.rows(), m_packing.longest());
    Out<T>(scores).setConstant(-std::numeric_limits<T>::infinity());
    forEachSequence(m_packing, scores.rows, [&](OneSequence own) {
        m_scorer.compare(own.row(queries.value), own.keys(m_keys.value), own.perKey(scores));
    });
    return m_tape.record(GradientForm::General, {queries, m_keys}, scores,
                         [&scorer = m_scorer, &packing = m_packing](const Operation<T>& op) {
                             forEachSequence(packing, op.output.rows(), [&](OneSequence own) {
                                 scorer.compareBackward(own.row(op.inputs[0]), own.keys(op.inputs[1]),
                                                        own.perKey(op.output.gradient));
                             });
                         });
}

template <class T>
Variable<T> SequenceAttention<T>::normalized(Variable<T> scores, const Normalizer& normalizer) const
{
    const MatrixSpan<T> weights = m_tape.room(scores.rows(), scores.cols());
    copyRows(scores.value, weights);
    for (int i = 0; i < weights.rows; ++i)
        normalize(normalizer, weights.middleRows(i, 1));
    return m_tape.record(GradientForm::General, {scores}, weights, [normalizer](const Operation<T>& op) {
        normalizeBackward(normalizer, op.output.value, op.output.gradient, op.inputs[0].gradient);
    });
}

template <class T>
Variable<T> SequenceAttention<T>::mix(Variable<T> weights) const
{
    const MatrixSpan<T> context = m_tape.room(weights.rows(), m_values.cols());
    forEachSequence(m_packing, context.rows,
                    [&](OneSequence own) { mixValues<T>(own.perKey(weights), own.keys(m_values), own.row(context)); });
    return m_tape.record(
        GradientForm::General, {weights, m_values}, context, [&packing = m_packing](const Operation<T>& op) {
            const MatrixSpan<const T> dContext = op.output.gradient;
            forEachSequence(packing, dContext.rows, [&](OneSequence own) {
                mixValuesBackward<T>(own.perKey(op.inputs[0]), own.keys(op.inputs[1]), own.row(dContext));
            });
        });
}

template class SequenceAttention<float>;
template class SequenceAttention<double>;

} // namespace attnlab
