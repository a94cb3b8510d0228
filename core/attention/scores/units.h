#pragma once

#include "core/attention/score.h"
#include "core/kernels/algebra.h"
#include "core/trace/working.h"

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

/// "s · h_j"
std::string dotFormula(const Sheet& sheet, const std::string& j);
/// The products of the vector in block `left` and one key.
std::string dotTerms(Working& working, const std::string& left, int key);

/// Puts a score's parameter on the sheet, as a line of the opened score.
void openParameter(Sheet& sheet, const Score& score, const std::string& name, const std::string& symbol,
                   const std::string& index = {});

/// Small numbers with one decimal, the same on every run.
Matrix seededParameter(const std::string& name, int rows, int cols);

} // namespace attnlab
