#pragma once

#include "core/attention/notation.h"
#include "core/attention/scorer.h"

// A score's formula is a struct template with
//     compare(q, k, e)   and   compareBackward(q, k, de).
// With parameters, it has a constructor from ScoreParameters. If it first maps the queries, it has
//     prepareQueries(q, y),   prepareQueriesBackward(q, y)   and the `width` of y,
// and likewise for the keys.

namespace attnlab {

/// Presents a formula as a Scorer.
template <class T, class Formula>
class FormulaScorer final : public Scorer<T> {
public:
    explicit FormulaScorer(Formula formula) : m_formula(std::move(formula)) {}

    static std::shared_ptr<const Scorer<T>> make(const ScoreParameters<T>& parameters)
    {
        if constexpr (std::is_default_constructible_v<Formula>)
            return std::make_shared<FormulaScorer>(Formula());
        else
            return std::make_shared<FormulaScorer>(Formula(parameters));
    }

    int preparedWidth([[maybe_unused]] Side side) const override
    {
        if constexpr (preparesQueries || preparesKeys)
            return (side == Side::Queries ? preparesQueries : preparesKeys) ? m_formula.width : 0;
        return 0;
    }

    void prepare([[maybe_unused]] Side side, [[maybe_unused]] MatrixSpan<const T> rows,
                 [[maybe_unused]] MatrixSpan<T> prepared) const override
    {
        if constexpr (preparesQueries)
            if (side == Side::Queries)
                m_formula.prepareQueries(rows, prepared);
        if constexpr (preparesKeys)
            if (side == Side::Keys)
                m_formula.prepareKeys(rows, prepared);
    }

    void prepareBackward([[maybe_unused]] Side side, [[maybe_unused]] Variable<T> rows,
                         [[maybe_unused]] Variable<T> prepared) const override
    {
        if constexpr (preparesQueries)
            if (side == Side::Queries)
                m_formula.prepareQueriesBackward(rows, prepared);
        if constexpr (preparesKeys)
            if (side == Side::Keys)
                m_formula.prepareKeysBackward(rows, prepared);
    }

    void compare(MatrixSpan<const T> queries, MatrixSpan<const T> keys, MatrixSpan<T> scores) const override
    {
        m_formula.compare(queries, keys, scores);
    }

    void compareBackward(Variable<T> queries, Variable<T> keys, MatrixSpan<const T> dScores) const override
    {
        m_formula.compareBackward(queries, keys, dScores);
    }

private:
    static constexpr bool preparesQueries = requires { &Formula::prepareQueries; };
    static constexpr bool preparesKeys = requires { &Formula::prepareKeys; };

    Formula m_formula;
};

template <template <class> class Formula>
ScorerMakers formulaOf()
{
    return {FormulaScorer<float, Formula<float>>::make, FormulaScorer<double, Formula<double>>::make};
}

} // namespace attnlab
