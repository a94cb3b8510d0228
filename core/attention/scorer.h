#pragma once

#include "core/attention/score.h"
#include "core/attention/variable.h"

namespace attnlab {

// In notation.h, which brings in Eigen.
template <class T>
class In;
template <class T>
class Out;

enum class Side { Queries, Keys };

/// A score's formula with its parameters, as e = compare(prepare(q), prepare(k)). The split lets keys be prepared once
/// for all the queries that follow. Scenes, decoding and training all score through this.
template <class T>
class Scorer {
public:
    virtual ~Scorer() = default;

    /// From prepared queries (n rows) and keys (S rows) to n × S scores.
    virtual void compare(const In<T>& q, const In<T>& k, Out<T> e) const = 0;
    virtual void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de) const = 0;

    /// The width of y below; 0 if that side is compared as it is, and must not be prepared.
    virtual int preparedWidth(Side /*side*/) const { return 0; }
    virtual void prepare(Side /*side*/, const In<T>& /*x*/, Out<T> /*y*/) const {}
    virtual void prepareBackward(Side /*side*/, const In<T>& /*x*/, const In<T>& /*y*/) const {}
};

/// What a scorer is made from. The numbers must outlive it, and its backward functions add to their gradients.
template <class T>
struct ScoreParameters {
    Parameters<T> byName;
    int keyWidth = 0;

    /// Empty if it is absent.
    Variable<T> operator[](const std::string& name) const
    {
        return byName.contains(name) ? byName.at(name) : Variable<T>();
    }
};

/// For a Scorer that is constructed from ScoreParameters, or from nothing.
template <template <class> class Formula>
ScorerMakers formulaOf()
{
    const auto make =
        []<class T>([[maybe_unused]] const ScoreParameters<T>& given) -> std::shared_ptr<const Scorer<T>> {
        if constexpr (std::is_default_constructible_v<Formula<T>>)
            return std::make_shared<Formula<T>>();
        else
            return std::make_shared<Formula<T>>(given);
    };
    return {ScorerMaker<float>{make}, ScorerMaker<double>{make}};
}

template <class T>
std::shared_ptr<const Scorer<T>> scorerOf(ScoreKind kind, const ScoreParameters<T>& parameters)
{
    return std::get<ScorerMaker<T>>(kind->formula)(parameters);
}

} // namespace attnlab
