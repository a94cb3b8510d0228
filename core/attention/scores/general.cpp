#include "core/attention/scores/dot.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

/// e = q·W·kᵀ, with W d_q × d_k (Luong et al. 2015): the dot product of q and k·Wᵀ.
template <class T>
struct General : Dot<T> {
    In<T> w;

    explicit General(const ScoreParameters<T>& given) : w(given["W"]) {}

    int preparedWidth(Side side) const override { return side == Side::Keys ? w.span().rows : 0; }

    void prepare(Side /*side*/, const In<T>& k, Out<T> y) const override { y = times(k, w.transpose()); }

    void prepareBackward(Side /*side*/, const In<T>& k, const In<T>& y) const override
    {
        k.gradient() += times(y.gradient(), w);
        w.gradient() += times(y.gradient().transpose(), k);
    }
};

/// At full pace W pushes the softmax into saturation early, where it no longer learns. Under Adam, slowing W by 1/√d
/// is the same as learning W′ and scoring with W′/√d.
Learning generalLearning(const Sizes& sizes)
{
    const int d = sizes.of(axis::keyWidth);
    return {.spread = 1.0 / d, .pace = 1 / std::sqrt(d)};
}

Score generalDefaults(int queryWidth, int keyWidth, const std::vector<Score>& /*others*/)
{
    if (queryWidth == keyWidth)
        return {"general", {{"W", identity(keyWidth)}}};
    return {"general", {{"W", seededParameter("W", queryWidth, keyWidth)}}, true};
}

} // namespace

ScoreFunction generalScore()
{
    return {.name = "general",
            .parameters = {{.name = "W", .shape = {{axis::queryWidth}, {axis::keyWidth}}, .learning = generalLearning}},
            .formula = formulaOf<General>(),
            .defaults = generalDefaults};
}

} // namespace attnlab
