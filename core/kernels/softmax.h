#pragma once

#include "core/kernels/packets.h"

#include <limits>
#include <numbers>

namespace attnlab::ATTNLAB_VARIANT {

/// exp(x/temperature) for x ≤ 0. What would be denormal is exactly 0, and NaN stays NaN.
inline Packet<double> decay(Packet<double> x, double temperature)
{
    x = load(asArray<double>(x / temperature).exp().eval().data());
    return x < 4 * std::numeric_limits<double>::min() ? Packet<double>{} : x;
}

/// The same as 2ᵗ = 2ⁿ·2ᶠ, with n whole and |f| ≤ ½. Eigen's exp takes twice as long, because it serves positive t too.
inline Packet<float> decay(Packet<float> x, float temperature)
{
    using Bits = Packet<std::uint32_t>;
    const Packet<float> t = x * (std::numbers::log2e_v<float> / temperature);
    // Adding this rounds t, and leaves the exponent field of 2ⁿ in the lowest bits.
    constexpr float rounder = 0x1.8p23F + 127;
    const Packet<float> rounded = t + rounder;
    const Packet<float> f = t - (rounded - rounder);
    const auto whole = reinterpret_cast<Packet<float>>(reinterpret_cast<Bits>(rounded) << 23U);
    // The polynomial with p(0) = 1 and the least relative error, 9.2e-8.
    Packet<float> p = multiplyAdd(f, broadcast(0.00132647269F), broadcast(0.00967151266F));
    p = multiplyAdd(f, p, broadcast(0.0555073374F));
    p = multiplyAdd(f, p, broadcast(0.240222421F));
    p = multiplyAdd(f, p, broadcast(0.693146978F));
    p = multiplyAdd(f, p, broadcast(1.0F));
    return t < -124.0F ? Packet<float>{} : p * whole;
}

/// A row needs three sweeps: for its largest score, for the powers, and to divide by their sum. The powers leave the
/// processor mostly waiting, so their sweep also searches the next row and divides the one before.
template <class T>
[[gnu::flatten]] void softmax(MatrixSpan<T> rows, T temperature)
{
    constexpr T minusInfinity = -std::numeric_limits<T>::infinity();
    Packet<T> most = broadcast(minusInfinity);
    T factor = 1;
    const auto search = [&](const T* part, int count) {
        const Packet<T> x = loadSome(part, count, minusInfinity);
        most = most > x ? most : x;
    };
    const auto divide = [&](T* part, int count) { storeSome(part, loadSome(part, count) * factor, count); };

    if (rows.rows == 0)
        return;
    T* row = rows.data;
    T* before = row; // which a factor of 1 leaves as it is
    inPackets<T>(rows.cols, [&](int c, int count) { search(row + c, count); });
    for (int r = 0; r < rows.rows; ++r) {
        T* const next = r + 1 < rows.rows ? row + rows.stride : row;
        const T largest = asArray<T>(most).maxCoeff();
        most = broadcast(minusInfinity);
        const T shift = largest == minusInfinity ? 0 : -largest;
        Packet<T> sums{};
        inPackets<T>(rows.cols, [&](int c, int count) {
            const Packet<T> powers = decay(loadSome(row + c, count, minusInfinity) + shift, temperature);
            search(next + c, count);
            divide(before + c, count);
            storeSome(row + c, powers, count);
            sums += powers;
        });
        const T sum = asArray<T>(sums).sum();
        factor = sum == 0 ? 0 : 1 / sum;
        before = row;
        row = next;
    }
    inPackets<T>(rows.cols, [&](int c, int count) { divide(before + c, count); });
}

} // namespace attnlab::ATTNLAB_VARIANT
