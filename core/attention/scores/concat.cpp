#include "core/attention/scores/tanh_layer.h"

// e = v·tanh([q; k]·W + b), which is additive with W = [Wq; Wk] (Luong et al. 2015)

namespace attnlab {
namespace {

template <class T>
Scorer<T> concatScorer(const Score& score, MatrixSpan<const T> keys)
{
    return tanhScorer(concatLayer(score, keys.cols), keys);
}

Score concatDefaults(int queryWidth, int keyWidth, const std::vector<Score>& others)
{
    const auto twin = std::find_if(others.begin(), others.end(), [](const Score& s) { return s.kind == "additive"; });
    TanhLayer layer = twin == others.end() ? seededLayer(queryWidth, keyWidth) : additiveLayer(*twin);
    layer.queryMap.appendRows(layer.keyMap);
    Score score{"concat", {{"W", layer.queryMap}, {"v", layer.v}}, twin == others.end() || twin->random};
    if (!layer.bias.empty())
        score.parameters["b"] = layer.bias;
    return score;
}

} // namespace

ScoreFunction concatScore()
{
    const Extent hidden{axis::hiddenWidth};
    return {.kind = "concat",
            .parameters = {{"W", {{axis::queryWidth, axis::keyWidth}, hidden}},
                           {"b", {{}, hidden}, [](const Sizes&) { return 0.0; }},
                           {"v", {{}, hidden}}},
            .floatScorer = concatScorer<float>,
            .doubleScorer = concatScorer<double>,
            .defaults = concatDefaults};
}

} // namespace attnlab
