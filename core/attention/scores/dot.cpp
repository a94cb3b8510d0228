#include "core/attention/scores/units.h"

// e = q·k

namespace attnlab {
namespace {

template <class T>
Scorer<T> plainDotScorer(const Score& /*score*/, MatrixSpan<const T> keys)
{
    return dotScorer<T>(keys, 1);
}

} // namespace

ScoreFunction dotScore()
{
    return {.kind = "dot",
            .comparesDirectly = true,
            .floatScorer = plainDotScorer<float>,
            .doubleScorer = plainDotScorer<double>};
}

} // namespace attnlab
