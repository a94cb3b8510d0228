// Compiled once per instruction set. Do arithmetic only with Eigen, packets and plain loops: a copy of any
// other template, such as a standard algorithm, could be picked by the linker for code that runs on an older processor.

#include "core/kernels/additive_scores.h"
#include "core/kernels/half_product.h"
#include "core/kernels/row_product.h"
#include "core/kernels/softmax.h"
#include "core/kernels/tiled_product.h"
#include "core/kernels/widened_product.h"

#define ATTNLAB_QUOTE(name) #name
#define ATTNLAB_NAME(name) ATTNLAB_QUOTE(name)

namespace attnlab::ATTNLAB_VARIANT {
namespace {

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

template <class T, bool Adds>
void product(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose, T factor)
{
    const bool empty = left.rows == 0 || left.cols == 0 || out.cols == 0;
    const bool oneRow = out.rows == 1 && transpose != Transpose::Left;
    for (int r = 0; r < out.rows && !Adds && (empty || oneRow); ++r)
        mapRow(out, r).setZero();
    if (empty)
        return;
    if (oneRow)
        addRowProduct(left.data, right, out.data, transpose == Transpose::Right, factor);
    else
        TiledProduct<T>::run(left, right, out, transpose, factor, Adds);
}

template <class T>
void addScaled(T* to, const T* from, int size, T factor)
{
    inPackets<T>(size, [&](int c, int count) {
        storeSome(to + c, multiplyAdd(broadcast(factor), loadSome(from + c, count), loadSome(to + c, count)), count);
    });
}

template <class T>
T innerProduct(const T* left, const T* right, int size)
{
    return (mapArray(left, size) * mapArray(right, size)).sum();
}

/// x·0 is 0 for a finite x and NaN for any other, which a sum keeps.
template <class T>
bool allFinite(MatrixSpan<const T> values)
{
    constexpr int chains = 8;
    const bool gapless = values.stride == values.cols;
    const std::ptrdiff_t size = gapless ? values.rows * values.stride : values.cols;
    Packets<T, chains> sums{};
    const auto add = [&](int chain, Packet<T> x) { sums[chain] = multiplyAdd(x, Packet<T>{}, sums[chain]); };
    for (int r = 0; r < (gapless ? 1 : values.rows); ++r) {
        const T* from = values.data + r * values.stride;
        std::ptrdiff_t left = size;
        for (; left >= chains * lanes<T>; left -= chains * lanes<T>, from += chains * lanes<T>)
            unrolled<chains>([&](int i) { add(i, load(from + i * lanes<T>)); });
        inPackets<T>(static_cast<int>(left), [&](int c, int count) { add(0, loadSome(from + c, count)); });
    }
    unrolled<chains / 2>([&](int i) { sums[i] += sums[i + chains / 2]; });
    return asArray<T>((sums[0] + sums[1]) + (sums[2] + sums[3])).sum() == 0;
}

template <class T>
void additiveScores(MatrixSpan<const T> left, MatrixSpan<const T> right, const T* v, MatrixSpan<T> out)
{
    if (FactoredTanh<T>::suits(left, right, v)) {
        FactoredTanh<T>::run(left, right, v, out);
        return;
    }
    const auto direction = mapArray(v, left.cols);
    for (int i = 0; i < left.rows; ++i)
        for (int j = 0; j < right.rows; ++j)
            out.data[i * out.stride + j] = ((mapRow(left, i) + mapRow(right, j)).tanh() * direction).sum();
}

template <class T, auto Function>
void applyToEach(MatrixSpan<T> values)
{
    for (int r = 0; r < values.rows; ++r) {
        auto row = mapRow(values, r);
        inStretches(values.cols, [&](auto part) { part(row) = Function(part(row)); });
    }
}

constexpr auto tanh = [](const auto& x) { return x.tanh().eval(); };
constexpr auto sigmoid = [](const auto& x) { return x.logistic().eval(); };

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
            .multiply = product<T, false>,
            .multiplyAdd = product<T, true>,
            .multiplyAddRough = product<T, true>,
            .addHalfProduct = addHalfProduct,
            .addWidenedProduct = addWidenedProduct,
            .addScaled = addScaled<T>,
            .innerProduct = innerProduct<T>,
            .allFinite = allFinite<T>,
            .additiveScores = additiveScores<T>,
            .softmax = softmax<T>,
            .tanh = applyToEach<T, tanh>,
            .sigmoid = applyToEach<T, sigmoid>,
            .adam = adam<T>};
}

template Kernels<float> makeKernels();
template Kernels<double> makeKernels();

} // namespace attnlab::ATTNLAB_VARIANT
