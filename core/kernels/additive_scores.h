#pragma once

#include "core/kernels/packets.h"

// tanh(x + y) = 1 − 2/(1 + e²ˣ·e²ʸ). With the powers taken once for each query and each key, a term of an additive
// score costs a few multiplications instead of a tanh. Two terms share one division:
// u/c + v/d = (u·d + v·c)/(c·d).

namespace attnlab::ATTNLAB_VARIANT {

template <class T>
class FactoredTanh {
public:
    using Rows = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

    /// Whether there are enough pairs to repay the powers, and nothing can overflow: c·d is about e^(4·widest).
    static bool suits(MatrixSpan<const T> left, MatrixSpan<const T> right, const T* v)
    {
        constexpr T widest = std::is_same_v<T, float> ? 18 : 160;
        return left.rows >= 16 && right.rows >= 16 && left.cols > 0 && reach(left) + reach(right) < widest &&
               reach({v, 1, left.cols, left.cols}) < 1e6;
    }

    /// out(i, j) = v·tanh(left_i + right_j)
    static void run(MatrixSpan<const T> left, MatrixSpan<const T> right, const T* v, MatrixSpan<T> out)
    {
        const int width = ((left.cols - 1) / stretch + 1) * stretch; // the padding has v = 0
        Rows direction = Rows::Zero(1, width);
        direction.leftCols(left.cols) = map({v, 1, left.cols, left.cols});
        const T total = direction.sum();
        const Rows queries = powers(left, width);
        for (int first = 0; first < right.rows; first += keysAtOnce) {
            const int count = least(keysAtOnce, right.rows - first);
            const Rows keys = powers({right.data + first * right.stride, count, right.cols, right.stride}, width);
            for (int i = 0; i < left.rows; ++i)
                for (int j = 0; j < count; j += together) {
                    const auto sums = fractions(&queries(i, 0), &keys(j, 0), direction.data(), width);
                    for (int k = 0; k < least(together, count - j); ++k)
                        out.data[i * out.stride + first + j + k] = total - 2 * sums[k];
                }
        }
    }

private:
    static constexpr int stretch = 2 * lanes<T>;
    static constexpr int together = 4;
    static constexpr int keysAtOnce = 32;

    static auto map(MatrixSpan<const T> span)
    {
        return Eigen::Map<const Rows, 0, Eigen::OuterStride<>>(span.data, span.rows, span.cols, span.stride);
    }

    static T reach(MatrixSpan<const T> span) { return map(span).abs().maxCoeff(); }

    /// e²ˣ, padded to `width` columns and to whole groups of rows.
    static Rows powers(MatrixSpan<const T> span, int width)
    {
        Rows result = Rows::Zero((span.rows + together - 1) / together * together, width);
        result.topLeftCorner(span.rows, span.cols) = map(span);
        result = (2 * result).exp();
        return result;
    }

    /// Σ v/(1 + query·key), for several keys in a row.
    static Eigen::Array<T, together, 1> fractions(const T* query, const T* keys, const T* v, int width)
    {
        const Packet<T> one = broadcast<T>(1);
        Packets<T, together> sums{};
        for (int a = 0, b = lanes<T>; a < width; a += stretch, b += stretch)
            unrolled<together>([&](int k) {
                const Packet<T> c = multiplyAdd(load(query + a), load(keys + k * width + a), one);
                const Packet<T> d = multiplyAdd(load(query + b), load(keys + k * width + b), one);
                const Packet<T> numerator = multiplyAdd(load(v + a), d, load(v + b) * c);
                sums[k] += numerator / (c * d);
            });
        Eigen::Array<T, together, 1> result;
        unrolled<together>([&](int k) { result[k] = asArray<T>(sums[k]).sum(); });
        return result;
    }
};

} // namespace attnlab::ATTNLAB_VARIANT
