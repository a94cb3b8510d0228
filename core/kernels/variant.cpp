// Compiled once per instruction set. Use only Eigen and plain arithmetic here: an out-of-line copy of any
// other template could be picked by the linker for code that runs on an older processor.

#include "core/kernels/tiled_product.h"
#include "core/kernels/variants.h"

#include <Eigen/Core>

#include <limits>

#define ATTNLAB_QUOTE(name) #name
#define ATTNLAB_NAME(name) ATTNLAB_QUOTE(name)

namespace attnlab::ATTNLAB_VARIANT {
namespace {

template <class T>
auto mapMatrix(MatrixSpan<T> span)
{
    using Plain = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    using Target = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
    return Eigen::Map<Target, 0, Eigen::OuterStride<>>(span.data, span.rows, span.cols, span.stride);
}

template <class T>
auto mapArray(T* data, int size)
{
    using Plain = Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, 1>;
    return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Plain, Plain>>(data, size);
}

template <class T>
auto mapRow(MatrixSpan<T> span, int row)
{
    return mapArray(span.data + row * span.stride, span.cols);
}

template <class T>
void multiplyAdd(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose, T factor)
{
    if (TiledProduct<T>::suits(out)) {
        TiledProduct<T>::add(left, right, out, transpose, factor);
        return;
    }
    auto result = mapMatrix(out);
    switch (transpose) {
    case Transpose::None:
        result.noalias() += factor * mapMatrix(left) * mapMatrix(right);
        break;
    case Transpose::Left:
        result.noalias() += factor * mapMatrix(left).transpose() * mapMatrix(right);
        break;
    case Transpose::Right:
        result.noalias() += factor * mapMatrix(left) * mapMatrix(right).transpose();
        break;
    }
}

template <class T>
void multiply(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose, T factor)
{
    mapMatrix(out).setZero();
    multiplyAdd(left, right, out, transpose, factor);
}

template <class T>
void addScaled(T* to, const T* from, int size, T factor)
{
    mapArray(to, size) += factor * mapArray(from, size);
}

template <class T>
T innerProduct(const T* left, const T* right, int size)
{
    return (mapArray(left, size) * mapArray(right, size)).sum();
}

template <class T>
void additiveScores(MatrixSpan<const T> left, MatrixSpan<const T> right, const T* v, MatrixSpan<T> out)
{
    const auto direction = mapArray(v, left.cols);
    for (int i = 0; i < left.rows; ++i)
        for (int j = 0; j < right.rows; ++j)
            out.data[i * out.stride + j] = ((mapRow(left, i) + mapRow(right, j)).tanh() * direction).sum();
}

template <class T>
void softmax(MatrixSpan<T> rows, T temperature)
{
    constexpr T minusInfinity = -std::numeric_limits<T>::infinity();
    // Vectorized exp never reaches 0, so results that would be denormal are set to it.
    constexpr T smallest = 4 * std::numeric_limits<T>::min();
    for (int r = 0; r < rows.rows && rows.cols > 0; ++r) {
        auto row = mapRow(rows, r);
        const T largest = row.maxCoeff();
        if (largest == minusInfinity) {
            row.setZero();
            continue;
        }
        row = ((row - largest) / temperature).exp();
        for (T& value : row)
            value = value < smallest ? T{0} : value;
        row *= 1 / row.sum();
    }
}

template <class T>
void tanh(MatrixSpan<T> values)
{
    for (int r = 0; r < values.rows; ++r)
        mapRow(values, r) = mapRow(values, r).tanh();
}

template <class T>
void sigmoid(MatrixSpan<T> values)
{
    for (int r = 0; r < values.rows; ++r)
        mapRow(values, r) = mapRow(values, r).logistic();
}

template <class T>
void adam(const AdamStep& step, MatrixSpan<const T> weights, MatrixSpan<const T> gradient, MatrixSpan<T> mean,
          MatrixSpan<T> square, MatrixSpan<T> updated)
{
    constexpr T epsilon = 1e-8;
    // The moments of a rare word would otherwise decay into denormal numbers, which are slow.
    constexpr T floor = 1e-30;
    for (int r = 0; r < weights.rows; ++r) {
        const auto g = mapRow(gradient, r) * T(step.gradientFactor);
        auto m = mapRow(mean, r);
        auto v = mapRow(square, r);
        m = T(step.meanDecay) * m + T(1 - step.meanDecay) * g + floor;
        v = T(step.squareDecay) * v + T(1 - step.squareDecay) * g.square() + floor;
        mapRow(updated, r) = T(step.weightFactor) * mapRow(weights, r) - T(step.stepSize) * m / (v.sqrt() + epsilon);
    }
}

} // namespace

template <class T>
Kernels<T> makeKernels()
{
    return {.instructionSet = ATTNLAB_NAME(ATTNLAB_VARIANT),
            .multiply = multiply<T>,
            .multiplyAdd = multiplyAdd<T>,
            .multiplyAddRough = multiplyAdd<T>,
            .addScaled = addScaled<T>,
            .innerProduct = innerProduct<T>,
            .additiveScores = additiveScores<T>,
            .softmax = softmax<T>,
            .tanh = tanh<T>,
            .sigmoid = sigmoid<T>,
            .adam = adam<T>};
}

template Kernels<float> makeKernels();
template Kernels<double> makeKernels();

} // namespace attnlab::ATTNLAB_VARIANT
