#include "core/attention/scores/additive.h"

namespace attnlab {
namespace {

/// e = v·tanh([q; k]·W + b), which is additive with W = [Wq; Wk] (Luong et al. 2015)
template <class T>
struct Concat : Additive<T> {
    explicit Concat(const ScoreParameters<T>& given) : Concat(given["W"], given["W"].rows() - given.keyWidth, given) {}
    Concat(Variable<T> w, int queryWidth, const ScoreParameters<T>& given)
        : Additive<T>(w.topRows(queryWidth), w.middleRows(queryWidth, given.keyWidth), given)
    {
    }
};

/// Seeded parameters, or those that score as an `additive` among the others does.
Score concatDefaults(int queryWidth, int keyWidth, const std::vector<Score>& others)
{
    const auto found = std::ranges::find(others, ScoreKind("additive"), &Score::kind);
    const Score twin = found != others.end() ? *found : additiveDefaults(queryWidth, keyWidth, {});
    const Additive<double> formula({parametersOf(twin.parameters), keyWidth});
    const Matrix u(MatrixSpan<const double>{formula.u.data(), 1, formula.width, formula.width});
    Score score{"concat", {{"W", twin.get("Wq")}, {"v", u}}, twin.random};
    score.parameters["W"].appendRows(twin.get("Wk"));
    if (twin.has("b"))
        score.parameters["b"] = twin.get("b");
    return score;
}

} // namespace

ScoreFunction concatScore()
{
    const Extent hidden{axis::hiddenWidth};
    return {.name = "concat",
            .parameters = {{"W", {{axis::queryWidth, axis::keyWidth}, hidden}},
                           {"b", {{}, hidden}, [](const Sizes&) { return 0.0; }},
                           {"v", {{}, hidden}}},
            .formula = formulaOf<Concat>(),
            .defaults = concatDefaults};
}

} // namespace attnlab
