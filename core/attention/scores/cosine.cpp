#include "core/attention/scores/dot.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

/// e = q·k / (‖q‖‖k‖): the dot product of the two directions. A zero vector scores 0.
template <class T>
struct Cosine : Dot<T> {
    int width;

    explicit Cosine(const ScoreParameters<T>& given) : width(given.keyWidth) {}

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
    return {.name = "cosine", .comparesDirectly = true, .formula = formulaOf<Cosine>()};
}

} // namespace attnlab
