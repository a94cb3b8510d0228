#pragma once

#include "core/attention/score.h"
#include "core/kernels/algebra.h"

// The score functions, and the pieces that several of them share.

namespace attnlab {

ScoreFunction dotScore();
ScoreFunction scaledDotScore();
ScoreFunction cosineScore();
ScoreFunction generalScore();
ScoreFunction concatScore();
ScoreFunction additiveScore();

/// factor·q·kᵀ
template <class T>
Scorer<T> dotScorer(MatrixSpan<const T> keys, T factor)
{
    return [keys, factor](MatrixSpan<const T> queries, MatrixSpan<T> out) {
        kernels<T>().multiply(queries, keys, out, Transpose::Right, factor);
    };
}

/// Small numbers with one decimal, the same on every run.
Matrix seededParameter(const std::string& name, int rows, int cols);

} // namespace attnlab
