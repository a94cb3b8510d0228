#include "core/attention/scores/scaled_dot.h"

namespace attnlab {
namespace {

/// e = q·k / √d_k, or q·k × scale (Vaswani et al. 2017)
template <class T>
struct ScaledDot : DotTimes<T> {
    explicit ScaledDot(const ScoreParameters<T>& given) : DotTimes<T>(given["scale"], 1 / std::sqrt(given.keyWidth)) {}
};

} // namespace

ScoreFunction scaledDotScore()
{
    const auto usualScale = [](const Sizes& sizes) { return 1 / std::sqrt(sizes.of(axis::keyWidth)); };
    return {.name = "scaled-dot",
            .comparesDirectly = true,
            .parameters = {{"scale", {}, usualScale}},
            .formula = formulaOf<ScaledDot>()};
}

} // namespace attnlab
