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

/// Calls work(part) along `size` numbers, where part(array) is the same short stretch of any array. Given a whole
/// array, Eigen chooses by its address which numbers to vectorize, so the rounding would differ from run to run.
/// For the same reason, work should eval() a result, into aligned storage, before assigning it.
template <class Work>
void inStretches(int size, Work work)
{
    constexpr int stretch = 16;
    int first = 0;
    for (; first + stretch <= size; first += stretch)
        work([first](auto& array) { return array.template segment<stretch>(first); });
    for (; first < size; ++first)
        work([first](auto& array) { return array.template segment<1>(first); });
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
    auto sum = mapArray(to, size);
    const auto term = mapArray(from, size);
    inStretches(size, [&](auto part) { part(sum) = (part(sum) + factor * part(term)).eval(); });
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
        inStretches(rows.cols, [&](auto part) { part(row) = ((part(row) - largest) / temperature).exp().eval(); });
        for (T& value : row)
            value = value < smallest ? T{0} : value;
        row *= 1 / row.abs().sum(); // unlike a bare array, an expression is summed in one order at any address
    }
}

template <class T>
void tanh(MatrixSpan<T> values)
{
    for (int r = 0; r < values.rows; ++r) {
        auto row = mapRow(values, r);
        inStretches(values.cols, [&](auto part) { part(row) = part(row).tanh().eval(); });
    }
}

template <class T>
void sigmoid(MatrixSpan<T> values)
{
    for (int r = 0; r < values.rows; ++r) {
        auto row = mapRow(values, r);
        inStretches(values.cols, [&](auto part) { part(row) = part(row).logistic().eval(); });
    }
}

template <class T>
void adam(const AdamStep& step, MatrixSpan<const T> weights, MatrixSpan<const T> gradient, MatrixSpan<T> mean,
          MatrixSpan<T> square, MatrixSpan<T> updated)
{
    constexpr T epsilon = 1e-8;
    // The moments of a rare word would otherwise decay into denormal numbers, which are slow.
    constexpr T floor = 1e-30;
    for (int r = 0; r < weights.rows; ++r) {
        const auto before = mapRow(weights, r);
        const auto unclipped = mapRow(gradient, r);
        auto m = mapRow(mean, r);
        auto v = mapRow(square, r);
        auto after = mapRow(updated, r);
        inStretches(weights.cols, [&](auto part) {
            const auto g = (part(unclipped) * T(step.gradientFactor)).eval();
            part(m) = (T(step.meanDecay) * part(m) + T(1 - step.meanDecay) * g + floor).eval();
            part(v) = (T(step.squareDecay) * part(v) + T(1 - step.squareDecay) * g.square() + floor).eval();
            part(after) =
                (T(step.weightFactor) * part(before) - T(step.stepSize) * part(m) / (part(v).sqrt() + epsilon)).eval();
        });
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
