#include "core/attention/scores/units.h"

// e = q·k / (‖q‖‖k‖), and 0 for a zero vector

namespace attnlab {
namespace {

template <class T>
BasicMatrix<T> unitRows(MatrixSpan<const T> rows)
{
    BasicMatrix<T> result(rows);
    for (int r = 0; r < result.rows(); ++r)
        if (const double length = norm(result.row(r)); length > 0)
            for (T& value : result.row(r))
                value = static_cast<T>(value / length);
    return result;
}

template <class T>
Scorer<T> cosineScorer(const Score& /*score*/, MatrixSpan<const T> keys)
{
    return [directions = unitRows(keys)](MatrixSpan<const T> queries, MatrixSpan<T> out) {
        kernels<T>().multiply(unitRows(queries), directions, out, Transpose::Right, 1);
    };
}

} // namespace

ScoreFunction cosineScore()
{
    return {.kind = "cosine",
            .comparesDirectly = true,
            .floatScorer = cosineScorer<float>,
            .doubleScorer = cosineScorer<double>};
}

} // namespace attnlab
