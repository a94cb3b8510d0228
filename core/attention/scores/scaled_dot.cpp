#include "core/attention/notation.h"
#include "core/attention/scorer.h"

namespace attnlab {
namespace {

/// e = q·k / √d_k, or q·k × scale (Vaswani et al. 2017)
template <class T>
struct ScaledDot : Scorer<T> {
    In<T> scale;
    T factor;

    explicit ScaledDot(const ScoreParameters<T>& given)
        : scale(given["scale"]), factor(scale.size() > 0 ? scale(0, 0) : static_cast<T>(1 / std::sqrt(given.keyWidth)))
    {
    }

    void compare(const In<T>& q, const In<T>& k, Out<T> e) const override { e = times(q, k.transpose(), factor); }

    void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de) const override
    {
        q.gradient() += times(de, k, factor);
        k.gradient() += times(de.transpose(), q, factor);
        for (int i = 0; i < q.rows() && scale.size() > 0; ++i)
            for (int j = 0; j < k.rows(); ++j)
                scale.gradient()(0, 0) += de(i, j) * q.row(i).dot(k.row(j));
    }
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
