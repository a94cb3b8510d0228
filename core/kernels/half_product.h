#pragma once

// One row times a matrix of float16, which has half as many bytes to read. It needs F16C, which came before AVX2.

#include "core/kernels/packets.h"

namespace attnlab::ATTNLAB_VARIANT {

#ifdef __F16C__

inline Packet<float> loadHalves(const std::uint16_t* from)
{
#ifdef __AVX512F__
    return _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#else
    return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#endif
}

inline void addHalfProduct(const float* x, const HalfPanels& right, float* out)
{
    constexpr int packets = HalfPanels::width / lanes<float>;
    const std::uint16_t* from = right.bits;
    constexpr int ahead = 1024;
    const std::uint16_t* const end = from + std::ptrdiff_t{right.rows} * right.cols;
    for (int first = 0; first < right.cols; first += HalfPanels::width) {
        Packets<float, packets> sums{};
        for (int k = 0; k < right.rows; ++k, from += HalfPanels::width) {
            if (end - from > ahead + HalfPanels::width)
                unrolled<2>([&](int line) { __builtin_prefetch(from + ahead + 32 * line); });
            unrolled<packets>(
                [&](int p) { sums[p] = multiplyAdd(broadcast(x[k]), loadHalves(from + p * lanes<float>), sums[p]); });
        }
        unrolled<packets>([&](int p) {
            const int col = first + p * lanes<float>;
            if (const int left = right.cols - col; left > 0)
                storeSome(out + col, loadSome(out + col, left) + sums[p], left);
        });
    }
}

#else

constexpr std::nullptr_t addHalfProduct = nullptr;

#endif

} // namespace attnlab::ATTNLAB_VARIANT
