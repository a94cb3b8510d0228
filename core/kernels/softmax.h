#pragma once

#include "core/kernels/packets.h"

#include <limits>
#include <numbers>

namespace attnlab::ATTNLAB_VARIANT {

/// exp(x/temperature) for x ≤ 0. What would be denormal is exactly 0, and NaN stays NaN.
template <class T>
class Decay {
public:
    explicit Decay(T temperature) : m_constant(broadcast(quick ? std::numbers::log2e_v<T> / temperature : temperature))
    {
    }

    EIGEN_ALWAYS_INLINE Packet<T> operator()(Packet<T> x) const
    {
        if constexpr (quick) {
            return powerOfTwo(simd::pmul(x, m_constant));
        } else {
            constexpr T smallest = 4 * std::numeric_limits<T>::min();
            const Packet<T> power = simd::pexp(simd::pdiv(x, m_constant));
            return simd::pselect(simd::pcmp_lt(power, broadcast(smallest)), broadcast<T>(0), power);
        }
    }

private:
    static constexpr bool quick = std::is_same_v<T, float> && lanes<T> > 1;

    /// 2ᵗ = 2ⁿ·2ᶠ, with n whole and |f| ≤ ½. Eigen's exp takes twice as long, because it serves positive t too.
    EIGEN_ALWAYS_INLINE static Packet<T> powerOfTwo(Packet<T> t)
    {
        using Bits = typename simd::unpacket_traits<Packet<T>>::integer_packet;
        // Adding this rounds t, and leaves the exponent field of 2ⁿ in the lowest bits.
        const Packet<T> rounder = broadcast(0x1.8p23F + 127);
        const Packet<T> rounded = simd::padd(t, rounder);
        const Packet<T> f = simd::psub(t, simd::psub(rounded, rounder));
        const auto whole =
            simd::preinterpret<Packet<T>>(simd::plogical_shift_left<23>(simd::preinterpret<Bits>(rounded)));
        // The polynomial with p(0) = 1 and the least relative error, 9.2e-8.
        Packet<T> p = simd::pmadd(f, broadcast(0.00132647269F), broadcast(0.00967151266F));
        p = simd::pmadd(f, p, broadcast(0.0555073374F));
        p = simd::pmadd(f, p, broadcast(0.240222421F));
        p = simd::pmadd(f, p, broadcast(0.693146978F));
        p = simd::pmadd(f, p, broadcast(1.0F));
        return simd::pandnot(simd::pmul(p, whole), simd::pcmp_lt(t, broadcast(-124.0F)));
    }

    Packet<T> m_constant;
};

template <class T>
T largestOf(const T* row, int size)
{
    constexpr T minusInfinity = -std::numeric_limits<T>::infinity();
    simd::PacketBlock<Packet<T>, 2> most{{broadcast(minusInfinity), broadcast(minusInfinity)}};
    int c = 0;
    for (; c + 2 * lanes<T> <= size; c += 2 * lanes<T>)
        unrolled<2>([&](int i) { most.packet[i] = simd::pmax(load(row + c + i * lanes<T>), most.packet[i]); });
    for (; c < size; c += lanes<T>)
        most.packet[0] = simd::pmax(loadSome(row + c, size - c, minusInfinity), most.packet[0]);
    return simd::predux_max(simd::pmax(most.packet[0], most.packet[1]));
}

/// Turns x into decay(x − largest), and returns the sum.
template <class T>
T exponentiate(T* row, int size, T largest, const Decay<T>& decay)
{
    constexpr T minusInfinity = -std::numeric_limits<T>::infinity();
    const Packet<T> shift = broadcast(largest == minusInfinity ? 0 : largest);
    Packet<T> sum = broadcast<T>(0);
    int c = 0;
    for (; c + lanes<T> <= size; c += lanes<T>) {
        const Packet<T> power = decay(simd::psub(load(row + c), shift));
        simd::pstoreu(row + c, power);
        sum = simd::padd(sum, power);
    }
    if (c < size) {
        const Packet<T> power = decay(simd::psub(loadSome(row + c, size - c, minusInfinity), shift));
        storeSome(row + c, power, size - c);
        sum = simd::padd(sum, power);
    }
    return simd::predux(sum);
}

template <class T>
void softmax(MatrixSpan<T> rows, T temperature)
{
    // Each pass over a short row waits for the one before, so a pass takes several such rows.
    constexpr int most = 8;
    const int together = rows.cols <= 256 ? most : 1;
    const Decay<T> decay(temperature);
    Eigen::Array<T, most, 1> perRow;
    for (int first = 0; first < rows.rows; first += together) {
        const int count = least(together, rows.rows - first);
        T* const start = rows.data + first * rows.stride;
        for (int r = 0; r < count; ++r)
            perRow[r] = largestOf(start + r * rows.stride, rows.cols);
        for (int r = 0; r < count; ++r)
            perRow[r] = exponentiate(start + r * rows.stride, rows.cols, perRow[r], decay);
        for (int r = 0; r < count; ++r) {
            T* const row = start + r * rows.stride;
            const T factor = perRow[r] == 0 ? 0 : 1 / perRow[r];
            int c = 0;
            for (; c + lanes<T> <= rows.cols; c += lanes<T>)
                simd::pstoreu(row + c, simd::pmul(load(row + c), broadcast(factor)));
            for (; c < rows.cols; ++c)
                row[c] *= factor;
        }
    }
}

} // namespace attnlab::ATTNLAB_VARIANT
