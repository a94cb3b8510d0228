#include "core/attention/scores/tanh_layer.h"

// e = v·tanh([q; k]·W + b), which is additive with W = [Wq; Wk] (Luong et al. 2015)

namespace attnlab {
namespace {

template <class T>
Scorer<T> concatScorer(const Score& score, MatrixSpan<const T> keys)
{
    return tanhScorer(concatLayer(score, keys.cols), keys);
}

ScoreWorking openConcat(const Score& score, Sheet& sheet)
{
    const TanhLayer layer = concatLayer(score, sheet.block(slot::keys).numbers.cols());
    openParameter(sheet, score, "W", "W");
    openTanhLayer(sheet, score, layer, {"score.W", 0, "W_{\\op{top}}"},
                  {"score.W", layer.queryMap.rows(), "W_{\\op{bottom}}"});
    openParameter(sheet, score, "v", "v", "a");
    return {[bias = score.has("b")](const Sheet& s, const std::string& j) {
                return fmt::format("v_a · \\op{{tanh}}([{}; {}]\\,W{})", s.block(slot::query).tex(),
                                   s.block(slot::keys).tex(j), bias ? " + b" : "");
            },
            [](Working& working, int key) { return tanhTerms(working, "score.v", key); }};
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
            .label = "concat",
            .sentence = "Join the query to each key, and score the pair with a small network.",
            .parameters = {{"W", "the query’s rows above the key’s", {{axis::queryWidth, axis::keyWidth}, hidden}},
                           {"b", "a bias inside the tanh", {{}, hidden}, [](const Sizes&) { return 0.0; }},
                           {"v", "turns the hidden vector into a score", {{}, hidden}}},
            .floatScorer = concatScorer<float>,
            .doubleScorer = concatScorer<double>,
            .open = openConcat,
            .defaults = concatDefaults};
}

} // namespace attnlab
