#include "core/attention/scores/tanh_layer.h"

// e = v·tanh(q·Wq + k·Wk + b) (Bahdanau et al. 2015). With g, v becomes g·v/‖v‖ (Salimans and Kingma 2016).

namespace attnlab {
namespace {

template <class T>
Scorer<T> additiveScorer(const Score& score, MatrixSpan<const T> keys)
{
    return tanhScorer(additiveLayer(score), keys);
}

Score additiveDefaults(int queryWidth, int keyWidth, const std::vector<Score>& others)
{
    const auto twin = std::find_if(others.begin(), others.end(), [](const Score& s) { return s.kind == "concat"; });
    const TanhLayer layer = twin == others.end() ? seededLayer(queryWidth, keyWidth) : concatLayer(*twin, keyWidth);
    Score score{"additive",
                {{"Wq", layer.queryMap}, {"Wk", layer.keyMap}, {"v", layer.v}},
                twin == others.end() || twin->random};
    if (!layer.bias.empty())
        score.parameters["b"] = layer.bias;
    return score;
}

} // namespace

ScoreFunction additiveScore()
{
    const Extent hidden{axis::hiddenWidth};
    const auto firstLength = [](const Sizes& sizes) { return std::sqrt(1.0 / sizes.of(axis::hiddenWidth)); };
    return {.kind = "additive",
            .parameters = {{"Wq", {{axis::queryWidth}, hidden}},
                           {"Wk", {{axis::keyWidth}, hidden}},
                           {"b", {{}, hidden}, [](const Sizes&) { return 0.0; }},
                           {"v", {{}, hidden}},
                           {"g", {}, firstLength}},
            .floatScorer = additiveScorer<float>,
            .doubleScorer = additiveScorer<double>,
            .defaults = additiveDefaults};
}

} // namespace attnlab
