#pragma once

// One row times a matrix, as in each step of decoding. Every number of the matrix is used once, so the speed is that
// of reading it. The processor fetches ahead best along a few long runs, so the rows that are read side by side come
// from different quarters of the matrix; neighbouring rows take nearly twice as long.

#include "core/kernels/packets.h"

namespace attnlab::ATTNLAB_VARIANT {

/// out += factor·Σ x_r·right_r, over Rows rows from `first` on that lie `gap` apart
template <int Rows, class T>
[[gnu::flatten]] void addWeightedRows(const T* x, MatrixSpan<const T> right, int first, int gap, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const std::ptrdiff_t step = gap * right.stride;
    Packets<T, Rows> weights;
    unrolled<Rows>([&](int r) { weights[r] = broadcast(factor * x[first + r * gap]); });
    inPackets<T>(right.cols, [&](int c, int count) {
        Packet<T> sum = loadSome(out + c, count);
        unrolled<Rows>([&](int r) { sum = multiplyAdd(weights[r], loadSome(rows + r * step + c, count), sum); });
        storeSome(out + c, sum, count);
    });
}

/// out_r += factor·x·right_r, for the same rows
template <int Rows, class T>
[[gnu::flatten]] void addInnerProducts(const T* x, MatrixSpan<const T> right, int first, int gap, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const std::ptrdiff_t step = gap * right.stride;
    Packets<T, Rows> sums{};
    inPackets<T>(right.cols, [&](int c, int count) {
        const Packet<T> part = loadSome(x + c, count);
        unrolled<Rows>([&](int r) { sums[r] = multiplyAdd(part, loadSome(rows + r * step + c, count), sums[r]); });
    });
    unrolled<Rows>([&](int r) { out[first + r * gap] += factor * asArray<T>(sums[r]).sum(); });
}

/// out += factor·x·right, or factor·x·rightᵀ
template <class T>
void addRowProduct(const T* x, MatrixSpan<const T> right, T* out, bool transposed, T factor)
{
    constexpr int runs = 4;
    const int gap = right.rows / runs;
    for (int first = 0; first < gap; ++first)
        (transposed ? addInnerProducts<runs, T> : addWeightedRows<runs, T>)(x, right, first, gap, out, factor);
    for (int first = runs * gap; first < right.rows; ++first)
        (transposed ? addInnerProducts<1, T> : addWeightedRows<1, T>)(x, right, first, 0, out, factor);
}

} // namespace attnlab::ATTNLAB_VARIANT
