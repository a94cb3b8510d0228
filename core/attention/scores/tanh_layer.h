#pragma once

#include "core/attention/scores/units.h"

namespace attnlab {

/// e = v·tanh(q·Wq + k·Wk + b): what `additive` and `concat` both compute. b may be empty.
struct TanhLayer {
    Matrix queryMap; ///< d_q × a
    Matrix keyMap;   ///< d_k × a
    Matrix bias;     ///< 1 × a
    Matrix v;        ///< 1 × a, after any weight normalization
};

TanhLayer additiveLayer(const Score& score);
TanhLayer concatLayer(const Score& score, int keyWidth);
TanhLayer seededLayer(int queryWidth, int keyWidth);

template <class T>
Scorer<T> tanhScorer(const TanhLayer& layer, MatrixSpan<const T> keys)
{
    using M = BasicMatrix<T>;
    return
        [projectedKeys = affine(keys, M(layer.keyMap.span()), M(layer.bias.span())),
         queryMap = M(layer.queryMap.span()), v = M(layer.v.span())](MatrixSpan<const T> queries, MatrixSpan<T> out) {
            kernels<T>().additiveScores(product(queries, queryMap), projectedKeys, v.values().data(), out);
        };
}

} // namespace attnlab
