#include "core/models/operations/affine.h"

#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"

#include <Eigen/Core>

#include <bit>

namespace attnlab {
namespace {

/// Laid out as HalfPanels. Empty unless every weight is a float16 number.
template <class T>
std::vector<std::uint16_t> exactHalves(const Affine<T>& map)
{
    constexpr int width = HalfPanels::width;
    std::vector<std::uint16_t> halves;
    for (int first = 0; first < map.outputs(); first += width)
        for (int input = 0; input < map.inputs(); ++input)
            for (int output = first; output < first + width; ++output) {
                const T weight = output < map.outputs() ? map.weight(input, output) : 0;
                const Eigen::half half(weight);
                if (static_cast<float>(half) != weight)
                    return {};
                halves.push_back(std::bit_cast<std::uint16_t>(half));
            }
    return halves;
}

/// For one row. A thread takes whole rows of W, which it can read in one sweep. The number of parts is fixed, so that
/// the rounding does not depend on the threads.
template <class T>
void divideInputs(const Affine<T>& map, MatrixSpan<const T> x, std::span<T> y, bool shared)
{
    constexpr int parts = 4;
    BasicMatrix<T> sums(parts, map.outputs());
    forEachTask(parts, shared, [&](int part) {
        const int first = part * x.cols / parts;
        const int count = (part + 1) * x.cols / parts - first;
        Affine<T>{map.weights.middleRows(first, count)}.forward(x.middleCols(first, count),
                                                                sums.span().middleRows(part, 1));
    });
    std::fill(std::copy(map.bias.begin(), map.bias.end(), y.begin()), y.end(), T{0});
    for (int part = 0; part < parts; ++part)
        kernels<T>().addScaled(y.data(), sums.row(part).data(), sizeOf(y), 1);
}

template <class T>
void divideOutputs(const Affine<T>& map, MatrixSpan<const T> x, MatrixSpan<T> y)
{
    const int panel = x.rows == 1 ? 16 : 64; // a cache line, or a multiple of every kernel's panel width
    const int share = ((y.cols - 1) / (threadCount() * panel) + 1) * panel;
    forEachTask((y.cols - 1) / share + 1, true, [&](int task) {
        const int count = std::min(share, y.cols - task * share);
        map.slice(task * share, count).forward(x, y.middleCols(task * share, count));
    });
}

} // namespace

template <class T>
T Affine<T>::weight(int input, int output) const
{
    if (bfloats != nullptr)
        return std::bit_cast<float>(std::uint32_t{bfloats[output * weights.stride + input]} << 16U);
    return outByIn ? weights(output, input) : weights(input, output);
}

template <class T>
Affine<T> Affine<T>::slice(int first, int count) const
{
    return {.weights = bfloats != nullptr ? MatrixSpan<const T>{nullptr, count, weights.cols, weights.stride}
                       : outByIn          ? weights.middleRows(first, count)
                                          : weights.middleCols(first, count),
            .bias = bias.empty() ? bias : std::vector<T>(bias.begin() + first, bias.begin() + first + count),
            .outByIn = outByIn,
            .threaded = threaded,
            .bfloats = bfloats != nullptr ? bfloats + first * weights.stride : nullptr};
}

template <class T>
BasicMatrix<T> Affine<T>::operator()(MatrixSpan<const T> x) const
{
    BasicMatrix<T> y(x.rows, outputs());
    apply(x, y.span());
    return y;
}

template <class T>
void Affine<T>::apply(MatrixSpan<const T> x, MatrixSpan<T> y) const
{
    const bool large = 1.0 * x.rows * inputs() * outputs() >= 1e5; // below it threads cost more than they give
    if (threaded && x.rows == 1 && !outByIn)
        divideInputs(*this, x, y.row(0), large);
    else if (threaded && large)
        divideOutputs(*this, x, y);
    else
        forward(x, y);
}

template <class T>
void Affine<T>::forward(MatrixSpan<const T> x, MatrixSpan<T> y) const
{
    const Kernels<T>& kernel = kernels<T>();
    for (int r = 0; r < y.rows; ++r)
        std::fill(std::copy(bias.begin(), bias.end(), y.row(r).begin()), y.row(r).end(), T{0});
    if constexpr (std::is_same_v<T, float>) {
        if (bfloats != nullptr)
            return kernel.addWidenedProduct(x, {bfloats, weights.rows, weights.cols, weights.stride}, y);
        if (x.rows == 1 && !halves.empty())
            return kernel.addHalfProduct(x.data, {halves.data(), inputs(), outputs()}, y.data);
    }
    const auto multiplyAdd = weightGradient.data != nullptr ? kernel.multiplyAddRough : kernel.multiplyAdd;
    multiplyAdd(x, weights, y, outByIn ? Transpose::Right : Transpose::None, 1);
}

template <class T>
void Affine<T>::backward(Variable<T> x, MatrixSpan<const T> dy) const
{
    const Kernels<T>& kernel = kernels<T>();
    kernel.multiplyAddRough(dy, weights, x.gradient, outByIn ? Transpose::None : Transpose::Right, 1);
    kernel.multiplyAddRough(outByIn ? dy : x.value, outByIn ? x.value : dy, weightGradient, Transpose::Left, 1);
    for (int r = 0; r < dy.rows; ++r)
        kernel.addScaled(biasGradient.data, dy.row(r).data(), biasGradient.cols, 1);
}

template <class T>
Affine<T> affineLayer(Variable<T> weights, Variable<T> bias, bool outByIn)
{
    Affine<T> map{weights.value, {bias.value.data, bias.value.data + bias.cols()}, outByIn, false, weights.gradient,
                  bias.gradient};
    if (!weights.learned() && kernels<T>().addHalfProduct != nullptr)
        map.halves = exactHalves(map);
    return map;
}

template struct Affine<float>;
template struct Affine<double>;
template Affine<float> affineLayer(Variable<float>, Variable<float>, bool);
template Affine<double> affineLayer(Variable<double>, Variable<double>, bool);

} // namespace attnlab
