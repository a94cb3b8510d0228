#include "core/attention/scores/units.h"

// e = q·k

namespace attnlab {
namespace {

template <class T>
Scorer<T> plainDotScorer(const Score& /*score*/, MatrixSpan<const T> keys)
{
    return dotScorer<T>(keys, 1);
}

ScoreWorking openDot(const Score& /*score*/, Sheet& /*sheet*/)
{
    return {dotFormula, [](Working& working, int key) { return dotTerms(working, slot::query, key); }};
}

} // namespace

ScoreFunction dotScore()
{
    return {.kind = "dot",
            .label = "dot",
            .sentence = "Score each key by its dot product with the query.",
            .comparesDirectly = true,
            .floatScorer = plainDotScorer<float>,
            .doubleScorer = plainDotScorer<double>,
            .open = openDot};
}

} // namespace attnlab
