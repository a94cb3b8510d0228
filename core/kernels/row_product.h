#pragma once

// One row times a matrix, as in each step of decoding. Every number of the matrix is used once, so the speed is that
// of reading it: several rows are read side by side, and those after them are asked for ahead.

#include "core/kernels/packets.h"

namespace attnlab::ATTNLAB_VARIANT {

/// out += factor·x·right over Rows rows of `right` from `first` on
template <int Rows, class T>
void addWeightedRows(const T* x, MatrixSpan<const T> right, int first, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const T* ahead = first + 2 * Rows <= right.rows ? rows + Rows * right.stride : rows;
    simd::PacketBlock<Packet<T>, Rows> weights;
    unrolled<Rows>([&](int r) { weights.packet[r] = broadcast(factor * x[first + r]); });
    int c = 0;
    for (; c + 2 * lanes<T> <= right.cols; c += 2 * lanes<T>) {
        unrolled<Rows>([&](int r) { simd::prefetch(ahead + r * right.stride + c); });
        unrolled<2>([&](int half) {
            const int col = c + half * lanes<T>;
            Packet<T> sum = load(out + col);
            unrolled<Rows>(
                [&](int r) { sum = simd::pmadd(weights.packet[r], load(rows + r * right.stride + col), sum); });
            simd::pstoreu(out + col, sum);
        });
    }
    for (; c < right.cols; ++c)
        unrolled<Rows>([&](int r) { out[c] += factor * x[first + r] * rows[r * right.stride + c]; });
}

/// out_r += factor·x·right_r for Rows rows of `right` from `first` on
template <int Rows, class T>
void addInnerProducts(const T* x, MatrixSpan<const T> right, int first, T* out, T factor)
{
    const T* rows = right.data + first * right.stride;
    const T* ahead = first + 2 * Rows <= right.rows ? rows + Rows * right.stride : rows;
    simd::PacketBlock<Packet<T>, Rows> sums;
    unrolled<Rows>([&](int r) { sums.packet[r] = broadcast<T>(0); });
    int c = 0;
    for (; c + 2 * lanes<T> <= right.cols; c += 2 * lanes<T>) {
        unrolled<Rows>([&](int r) { simd::prefetch(ahead + r * right.stride + c); });
        unrolled<2>([&](int half) {
            const int col = c + half * lanes<T>;
            unrolled<Rows>([&](int r) {
                sums.packet[r] = simd::pmadd(load(x + col), load(rows + r * right.stride + col), sums.packet[r]);
            });
        });
    }
    unrolled<Rows>([&](int r) {
        T sum = simd::predux(sums.packet[r]);
        for (int col = c; col < right.cols; ++col)
            sum += x[col] * rows[r * right.stride + col];
        out[first + r] += factor * sum;
    });
}

/// out += factor·x·right, or factor·x·rightᵀ
template <class T>
void addRowProduct(const T* x, MatrixSpan<const T> right, T* out, bool transposed, T factor)
{
    constexpr int together = 8;
    int first = 0;
    for (; first + together <= right.rows; first += together)
        (transposed ? addInnerProducts<together, T> : addWeightedRows<together, T>)(x, right, first, out, factor);
    for (; first < right.rows; ++first)
        (transposed ? addInnerProducts<1, T> : addWeightedRows<1, T>)(x, right, first, out, factor);
}

} // namespace attnlab::ATTNLAB_VARIANT
