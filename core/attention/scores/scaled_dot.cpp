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

ScoreWorking openScaledDot(const Score& score, Sheet& sheet)
{
    if (score.has("scale")) {
        sheet.addInput("score.scale", "\\op{scale}", "", score.get("scale"));
        return {[](const Sheet& s, const std::string& j) { return dotFormula(s, j) + " × \\op{scale}"; },
                [](Working& working, int key) {
                    const std::string terms = dotTerms(working, slot::query, key);
                    return fmt::format("({}) × {}", terms, working.factor({"score.scale"}));
                }};
    }
    return {[](const Sheet& s, const std::string& j) { return dotFormula(s, j) + "/\\sqrt{d}"; },
            [](Working& working, int key) {
                return fmt::format("\\frac{{{}}}{{\\sqrt{{{}}}}}", dotTerms(working, slot::query, key),
                                   working.sheet().block(slot::keys).numbers.cols());
            }};
}

} // namespace

ScoreFunction scaledDotScore()
{
    const auto usualScale = [](const Sizes& sizes) { return 1 / std::sqrt(sizes.of(axis::keyWidth)); };
    return {.kind = "scaled-dot",
            .label = "scaled dot",
            .sentence = "Score each key by its dot product with the query, scaled.",
            .comparesDirectly = true,
            .parameters = {{"scale", "a factor in place of 1/√d", {}, usualScale}},
            .floatScorer = scaledDotScorer<float>,
            .doubleScorer = scaledDotScorer<double>,
            .open = openScaledDot};
}

} // namespace attnlab
