#include "core/attention/scores/units.h"

// e = q·k / √d_k, or q·k × scale (Vaswani et al. 2017)

namespace attnlab {
namespace {

template <class T>
Scorer<T> scaledDotScorer(const Score& score, MatrixSpan<const T> keys)
{
    const double factor = score.has("scale") ? score.get("scale")(0, 0) : 1 / std::sqrt(keys.cols);
    return dotScorer<T>(keys, static_cast<T>(factor));
}

} // namespace

ScoreFunction scaledDotScore()
{
    const auto usualScale = [](const Sizes& sizes) { return 1 / std::sqrt(sizes.of(axis::keyWidth)); };
    return {.kind = "scaled-dot",
            .comparesDirectly = true,
            .parameters = {{"scale", {}, usualScale}},
            .floatScorer = scaledDotScorer<float>,
            .doubleScorer = scaledDotScorer<double>};
}

} // namespace attnlab
