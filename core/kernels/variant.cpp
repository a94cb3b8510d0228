// Compiled once per instruction set. Use only Eigen and plain arithmetic here: an out-of-line copy of any
// other template could be picked by the linker for code that runs on an older processor.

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
        row /= row.sum();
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

} // namespace

template <class T>
Kernels<T> makeKernels()
{
    return {.instructionSet = ATTNLAB_NAME(ATTNLAB_VARIANT),
            .multiply = multiply<T>,
            .multiplyAdd = multiplyAdd<T>,
            .additiveScores = additiveScores<T>,
            .softmax = softmax<T>,
            .tanh = tanh<T>,
            .sigmoid = sigmoid<T>};
}

template Kernels<float> makeKernels();
template Kernels<double> makeKernels();

} // namespace attnlab::ATTNLAB_VARIANT
