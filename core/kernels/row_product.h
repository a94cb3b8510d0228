#pragma once

// One row times a matrix, as in each step of decoding. Every number of the matrix is used once, so the speed is that
// of reading it. The processor fetches ahead best along a few long runs, so the rows that are read side by side come
// from different quarters of the matrix; neighbouring rows take nearly twice as long.

#include "core/kernels/packets.h"

namespace attnlab::ATTNLAB_VARIANT {

/// out += factor·Σ x_r·right_r, over Rows rows from `first` on that lie `gap` apart
template <int Rows, class T>
void addWeightedRows(const T* x, MatrixSpan<const T> right, int first, int gap, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const std::ptrdiff_t step = gap * right.stride;
    simd::PacketBlock<Packet<T>, Rows> weights;
    unrolled<Rows>([&](int r) { weights.packet[r] = broadcast(factor * x[first + r * gap]); });
    int c = 0;
    for (; c + lanes<T> <= right.cols; c += lanes<T>) {
        Packet<T> sum = load(out + c);
        unrolled<Rows>([&](int r) { sum = simd::pmadd(weights.packet[r], load(rows + r * step + c), sum); });
        simd::pstoreu(out + c, sum);
    }
    if (const int rest = right.cols - c; rest > 0) {
        Packet<T> sum = loadSome(out + c, rest);
        unrolled<Rows>([&](int r) { sum = simd::pmadd(weights.packet[r], loadSome(rows + r * step + c, rest), sum); });
        storeSome(out + c, sum, rest);
    }
}

/// out_r += factor·x·right_r, for the same rows
template <int Rows, class T>
void addInnerProducts(const T* x, MatrixSpan<const T> right, int first, int gap, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const std::ptrdiff_t step = gap * right.stride;
    simd::PacketBlock<Packet<T>, Rows> sums;
    unrolled<Rows>([&](int r) { sums.packet[r] = broadcast<T>(0); });
    int c = 0;
    for (; c + lanes<T> <= right.cols; c += lanes<T>)
        unrolled<Rows>(
            [&](int r) { sums.packet[r] = simd::pmadd(load(x + c), load(rows + r * step + c), sums.packet[r]); });
    if (const int rest = right.cols - c; rest > 0)
        unrolled<Rows>([&](int r) {
            sums.packet[r] = simd::pmadd(loadSome(x + c, rest), loadSome(rows + r * step + c, rest), sums.packet[r]);
        });
    unrolled<Rows>([&](int r) { out[first + r * gap] += factor * simd::predux(sums.packet[r]); });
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
