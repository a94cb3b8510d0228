#include "core/attention/scores/additive.h"

namespace attnlab {

Score additiveDefaults(int queryWidth, int keyWidth, const std::vector<Score>& others)
{
    const auto twin = std::ranges::find(others, ScoreKind("concat"), &Score::kind);
    if (twin == others.end()) {
        const int hidden = std::max({queryWidth, keyWidth, 2});
        return {"additive",
                {{"Wq", seededParameter("Wq", queryWidth, hidden)},
                 {"Wk", seededParameter("Wk", keyWidth, hidden)},
                 {"v", seededParameter("v", 1, hidden)}},
                true};
    }
    Score score{"additive", twin->parameters, twin->random};
    const Matrix both = twin->get("W");
    score.parameters.erase("W");
    score.parameters["Wq"] = both.middleRows(0, both.rows() - keyWidth);
    score.parameters["Wk"] = both.middleRows(both.rows() - keyWidth, keyWidth);
    return score;
}

ScoreFunction additiveScore()
{
    const Extent hidden{axis::hiddenWidth};
    const auto firstLength = [](const Sizes& sizes) { return std::sqrt(1.0 / sizes.of(axis::hiddenWidth)); };
    const auto fromZero = [](const Sizes&) { return Learning{.spread = 0}; };
    return {.name = "additive",
            .parameters = {{"Wq", {{axis::queryWidth}, hidden}},
                           {"Wk", {{axis::keyWidth}, hidden}},
                           {"b", {{}, hidden}, [](const Sizes&) { return 0.0; }, fromZero},
                           {"v", {{}, hidden}},
                           {"g", {}, firstLength}},
            .formula = formulaOf<Additive>(),
            .defaults = additiveDefaults};
}

} // namespace attnlab
