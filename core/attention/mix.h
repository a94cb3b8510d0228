#pragma once

#include "core/attention/notation.h"

namespace attnlab {

/// cᵢ = Σⱼ αᵢⱼ·vⱼ
template <class T>
void mixValues(const In<T>& weights, const In<T>& values, Out<T> contexts)
{
    contexts = times(weights, values);
}

template <class T>
void mixValuesBackward(const In<T>& weights, const In<T>& values, const In<T>& dContexts)
{
    weights.gradient() += times(dContexts, values.transpose());
    values.gradient() += times(weights.transpose(), dContexts);
}

} // namespace attnlab
