#include "core/attention/scores/tanh_layer.h"

// e = v·tanh(q·Wq + k·Wk + b) (Bahdanau et al. 2015). With g, v becomes g·v/‖v‖ (Salimans and Kingma 2016).

namespace attnlab {
namespace {

template <class T>
Scorer<T> additiveScorer(const Score& score, MatrixSpan<const T> keys)
{
    return tanhScorer(additiveLayer(score), keys);
}

Derivation deriveNormalizedV(Working& working, int /*row*/, int col)
{
    const Block& v = working.sheet().block("score.v");
    const std::string formula = "g\\,\\frac{" + v.cellTex(0, col) + "}{‖v_a‖}";
    const double length = norm(v.numbers.values());
    if (length == 0)
        return {formula, textTex("the direction of a zero vector")};
    const std::string g = working.factor({"score.g"});
    return {formula,
            fmt::format("{} × \\frac{{{}}}{{{}}}", g, working.number({"score.v", 0, col}), working.constant(length))};
}

ScoreWorking openAdditive(const Score& score, Sheet& sheet)
{
    const TanhLayer layer = additiveLayer(score);
    openParameter(sheet, score, "Wq", "W", "q");
    openParameter(sheet, score, "Wk", "W", "k");
    openTanhLayer(sheet, score, layer, {"score.Wq", 0, "W_q"}, {"score.Wk", 0, "W_k"});
    openParameter(sheet, score, "v", "v", "a");
    const bool normalized = score.has("g");
    if (normalized) {
        sheet.addInput("score.g", "g", "", score.get("g"));
        sheet.add({.id = "open/v",
                   .caption = "the direction of vₐ at length g",
                   .symbol = "g\\,v_a/‖v_a‖",
                   .role = Role::Parameter,
                   .lane = Lane::Opened,
                   .numbers = layer.v,
                   .derive = deriveNormalizedV});
    }
    return {
        [normalized, bias = score.has("b")](const Sheet& s, const std::string& j) {
            return fmt::format("{} · \\op{{tanh}}({}\\,W_q + {}\\,W_k{})",
                               normalized ? "g\\,\\frac{v_a}{‖v_a‖}" : "v_a", s.block(slot::query).tex(),
                               s.block(slot::keys).tex(j), bias ? " + b" : "");
        },
        [normalized](Working& working, int key) { return tanhTerms(working, normalized ? "open/v" : "score.v", key); }};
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
            .label = "additive",
            .sentence = "Project the query and each key, add them, and score the sum.",
            .parameters = {{"Wq", "projects the query", {{axis::queryWidth}, hidden}},
                           {"Wk", "projects a key", {{axis::keyWidth}, hidden}},
                           {"b", "a bias inside the tanh", {{}, hidden}, [](const Sizes&) { return 0.0; }},
                           {"v", "turns the hidden vector into a score", {{}, hidden}},
                           {"g", "the normalized form, g·v/‖v‖", {}, firstLength}},
            .floatScorer = additiveScorer<float>,
            .doubleScorer = additiveScorer<double>,
            .open = openAdditive,
            .defaults = additiveDefaults};
}

} // namespace attnlab
