#pragma once

#include "core/attention/score.h"
#include "core/attention/variable.h"

namespace attnlab {

enum class Side { Queries, Keys };

/// A score with its parameters, as e = compare(prepare(q), prepare(k)). The split lets keys be prepared once for all
/// the queries that follow. Scenes, decoding and training all score through this; scores/formula.h makes one.
template <class T>
class Scorer {
public:
    virtual ~Scorer() = default;

    /// 0 if that side is compared as it is, and must not be prepared.
    virtual int preparedWidth(Side side) const = 0;
    virtual void prepare(Side side, MatrixSpan<const T> rows, MatrixSpan<T> prepared) const = 0;
    virtual void prepareBackward(Side side, Variable<T> rows, Variable<T> prepared) const = 0;

    /// From prepared queries (n rows) and keys (S rows) to n × S scores.
    virtual void compare(MatrixSpan<const T> queries, MatrixSpan<const T> keys, MatrixSpan<T> scores) const = 0;
    virtual void compareBackward(Variable<T> queries, Variable<T> keys, MatrixSpan<const T> dScores) const = 0;
};

/// What a scorer is made from. The numbers must outlive it, and its backward functions add to their gradients.
template <class T>
struct ScoreParameters {
    Parameters<T> byName;
    int keyWidth = 0;

    bool has(const std::string& name) const { return byName.contains(name); }
    /// Empty if it is absent.
    Variable<T> operator[](const std::string& name) const { return has(name) ? byName.at(name) : Variable<T>(); }
};

template <class T>
std::shared_ptr<const Scorer<T>> scorerOf(const std::string& kind, const ScoreParameters<T>& parameters)
{
    return std::get<ScorerMaker<T>>(scoreFunction(kind).formula)(parameters);
}

} // namespace attnlab
