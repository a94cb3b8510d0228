#include "core/attention/scores/tanh_layer.h"

namespace attnlab {

TanhLayer additiveLayer(const Score& score)
{
    Matrix v = score.get("v");
    if (const double length = norm(v.values()); score.has("g") && length > 0) {
        const double g = score.get("g")(0, 0);
        for (double& value : v.values())
            value = g * (value / length);
    }
    return {score.get("Wq"), score.get("Wk"), score.get("b"), v};
}

TanhLayer concatLayer(const Score& score, int keyWidth)
{
    const Matrix& both = score.parameters.at("W");
    const int queryWidth = both.rows() - keyWidth;
    return {both.middleRows(0, queryWidth), both.middleRows(queryWidth, keyWidth), score.get("b"), score.get("v")};
}

TanhLayer seededLayer(int queryWidth, int keyWidth)
{
    const int hidden = std::max({queryWidth, keyWidth, 2});
    return {seededParameter("Wq", queryWidth, hidden), seededParameter("Wk", keyWidth, hidden), Matrix(),
            seededParameter("v", 1, hidden)};
}

} // namespace attnlab
