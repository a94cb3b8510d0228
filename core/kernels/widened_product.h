#pragma once

// Products with a matrix that stays in bfloat16, so that it takes half the memory and half the time to read. Widening
// is exact, so they equal those with the same numbers as floats.

#include "core/kernels/scratch.h"
#include "core/kernels/tiled_product.h"

namespace attnlab::ATTNLAB_VARIANT {

/// A packet of bfloat16 pairs. Shifting widens the even ones, and masking the odd ones.
using BfloatPairs = Packet<std::uint32_t>;

inline float widened(std::uint16_t bits)
{
    return __builtin_bit_cast(float, static_cast<std::uint32_t>(bits) << 16U);
}

/// out_r += x·right_r, for Rows rows from `first` on that lie `gap` apart, as in row_product.h. `dealt` is x with the
/// even numbers of each two packets before the odd ones.
template <int Rows>
[[gnu::flatten]] void addWidenedRows(const float* dealt, BfloatSpan right, int first, int gap, float* out)
{
    constexpr int stretch = 2 * lanes<float>;
    constexpr int ahead = 512;
    const std::uint16_t* rows = right.data + first * right.stride;
    const std::ptrdiff_t step = gap * right.stride;
    const bool fetches = (gap - first - 1) * right.stride > ahead;
    Packets<float, Rows> even{};
    Packets<float, Rows> odd{};
    int c = 0;
    for (; c + stretch <= right.cols; c += stretch)
        unrolled<Rows>([&](int r) {
            BfloatPairs pairs;
            std::memcpy(&pairs, rows + r * step + c, sizeof pairs);
            __builtin_prefetch(rows + r * step + c + (fetches ? ahead : 0));
            even[r] = multiplyAdd(load(dealt + c), __builtin_bit_cast(Packet<float>, pairs << 16U), even[r]);
            odd[r] = multiplyAdd(load(dealt + c + lanes<float>), __builtin_bit_cast(Packet<float>, pairs & 0xFFFF0000U),
                                 odd[r]);
        });
    unrolled<Rows>([&](int r) {
        float sum = asArray<float>(even[r] + odd[r]).sum();
        for (int rest = c; rest < right.cols; ++rest)
            sum += dealt[rest] * widened(rows[r * step + rest]);
        out[first + r * gap] += sum;
    });
}

inline void addWidenedRowProduct(const float* x, BfloatSpan right, float* out)
{
    constexpr int stretch = 2 * lanes<float>;
    auto* dealt = static_cast<float*>(threadScratch(Scratch::Widened, sizeof(float) * right.cols));
    const int whole = right.cols / stretch * stretch;
    for (int c = 0; c < right.cols; ++c)
        dealt[c < whole ? c - c % stretch + c % 2 * lanes<float> + c % stretch / 2 : c] = x[c];
    constexpr int runs = 4;
    const int gap = right.rows / runs;
    for (int first = 0; first < gap; ++first)
        addWidenedRows<runs>(dealt, right, first, gap, out);
    for (int first = runs * gap; first < right.rows; ++first)
        addWidenedRows<1>(dealt, right, first, 0, out);
}

/// Several rows repay widening a panel first.
inline void addWidenedProduct(MatrixSpan<const float> left, BfloatSpan right, MatrixSpan<float> out)
{
    if (left.rows == 1)
        return addWidenedRowProduct(left.data, right, out.data);
    constexpr int panel = 64;
    auto* floats = static_cast<float*>(threadScratch(Scratch::Widened, sizeof(float) * panel * right.cols));
    for (int first = 0; first < right.rows && left.rows > 0; first += panel) {
        const int count = least(panel, right.rows - first);
        for (std::ptrdiff_t r = 0; r < count; ++r)
            for (int c = 0; c < right.cols; ++c)
                floats[r * right.cols + c] = widened(right.data[(first + r) * right.stride + c]);
        TiledProduct<float>::run(left, {floats, count, right.cols, right.cols},
                                 {out.data + first, out.rows, count, out.stride}, Transpose::Right, 1, true);
    }
}

} // namespace attnlab::ATTNLAB_VARIANT
