#include "core/attention/scores/scaled_dot.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

/// e = q·k / (‖q‖‖k‖): the dot product of the two directions. A zero vector scores 0.
/// That lies between −1 and 1, where no weight can be sharp, so it may be multiplied by a strength β (Graves et al.
/// 2014).
template <class T>
struct Cosine : DotTimes<T> {
    int width;

    explicit Cosine(const ScoreParameters<T>& given) : DotTimes<T>(given["strength"], 1), width(given.keyWidth) {}

    int preparedWidth(Side /*side*/) const override { return width; }

    /// y = x/‖x‖, in double, where no float's length overflows
    void prepare(Side /*side*/, const In<T>& x, Out<T> y) const override
    {
        for (int i = 0; i < x.rows(); ++i) {
            const double length = norm(x.span().row(i));
            y.row(i) = (x.row(i).template cast<double>() / (length > 0 ? length : 1)).template cast<T>();
        }
    }

    /// dx = (dy − (dy·y)·y)/‖x‖
    void prepareBackward(Side /*side*/, const In<T>& x, const In<T>& y) const override
    {
        const Out<T> dy = y.gradient();
        for (int i = 0; i < x.rows(); ++i)
            if (const T length = x.row(i).dot(y.row(i)); length > 0)
                x.gradient().row(i) += (dy.row(i) - dy.row(i).dot(y.row(i)) * y.row(i)) / length;
    }
};

} // namespace

ScoreFunction cosineScore()
{
    return {.name = "cosine",
            .comparesDirectly = true,
            .parameters = {{"strength", {}, [](const Sizes&) { return 1.0; }}},
            .formula = formulaOf<Cosine>()};
}

} // namespace attnlab
