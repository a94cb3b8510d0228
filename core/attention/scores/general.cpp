#include "core/attention/scores/units.h"

// e = q·W·kᵀ, with W d_q × d_k (Luong et al. 2015)

namespace attnlab {
namespace {

template <class T>
Scorer<T> generalScorer(const Score& score, MatrixSpan<const T> keys)
{
    return [keys, weights = score.get<T>("W")](MatrixSpan<const T> queries, MatrixSpan<T> out) {
        kernels<T>().multiply(product(queries, weights), keys, out, Transpose::Right, 1);
    };
}

Score generalDefaults(int queryWidth, int keyWidth, const std::vector<Score>& /*others*/)
{
    if (queryWidth == keyWidth)
        return {"general", {{"W", identity(keyWidth)}}};
    return {"general", {{"W", seededParameter("W", queryWidth, keyWidth)}}, true};
}

} // namespace

ScoreFunction generalScore()
{
    return {.kind = "general",
            .parameters = {{"W", {{axis::queryWidth}, {axis::keyWidth}}}},
            .floatScorer = generalScorer<float>,
            .doubleScorer = generalScorer<double>,
            .defaults = generalDefaults};
}

} // namespace attnlab
