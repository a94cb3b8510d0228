#pragma once

// Compiled once per instruction set, under the same rule as variant.cpp.

#include "core/kernels/kernels.h"

#include <Eigen/Core>

#include <array>
#include <cstring>
#include <utility>

#ifdef __FMA__
#include <immintrin.h>
#endif

namespace attnlab::ATTNLAB_VARIANT {

#if defined(__AVX512F__)
constexpr int packetBytes = 64;
#elif defined(__AVX__)
constexpr int packetBytes = 32;
#else
constexpr int packetBytes = 16;
#endif

template <class T>
constexpr int lanes = packetBytes / sizeof(T);

template <class T>
struct PacketOf {
    using Type [[gnu::vector_size(packetBytes)]] = T;
};

/// One register of numbers. GCC and Clang give it the arithmetic operators, on any processor.
template <class T>
using Packet = typename PacketOf<T>::Type;

template <class T, int Count>
using Packets = std::array<Packet<T>, Count>;

constexpr int least(int a, int b)
{
    return a < b ? a : b;
}

/// Calls work(i) for each i below Count, with no loop left to keep the packets that it indexes out of registers.
template <int Count, class Work>
[[gnu::always_inline, gnu::flatten]] inline void unrolled(const Work& work)
{
    if constexpr (Count > 0) {
        unrolled<Count - 1>(work);
        work(Count - 1);
    }
}

template <class T>
Packet<T> broadcast(T value)
{
    return value - Packet<T>{};
}

template <class T>
Packet<T> load(const T* from)
{
    Packet<T> packet;
    std::memcpy(&packet, from, sizeof packet);
    return packet;
}

template <class T>
void store(T* to, Packet<T> packet)
{
    std::memcpy(to, &packet, sizeof packet);
}

/// a·b + c, in one instruction where there is one. Left to the compiler, that would depend on its version.
template <class P>
P multiplyAdd(P a, P b, P c)
{
    [[maybe_unused]] constexpr bool single = sizeof(a[0]) == sizeof(float);
#if defined(__AVX512F__)
    if constexpr (single)
        return _mm512_fmadd_ps(a, b, c);
    else
        return _mm512_fmadd_pd(a, b, c);
#elif defined(__FMA__)
    if constexpr (single)
        return _mm256_fmadd_ps(a, b, c);
    else
        return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

/// For what only Eigen has: exp, and reductions.
template <class T>
Eigen::Array<T, lanes<T>, 1> asArray(Packet<T> packet)
{
    Eigen::Array<T, lanes<T>, 1> numbers;
    store(numbers.data(), packet);
    return numbers;
}

/// Up to a packet of numbers, followed by `padding`.
template <class T>
[[gnu::always_inline]] inline Packet<T> loadSome(const T* from, int count, T padding = 0)
{
    if (count >= lanes<T>)
        return load(from);
#if defined(__AVX512F__)
    if constexpr (std::is_same_v<T, float>)
        return _mm512_mask_loadu_ps(broadcast(padding), (1U << count) - 1, from);
    else
        return _mm512_mask_loadu_pd(broadcast(padding), (1U << count) - 1, from);
#else
    return [&]<int... I>(std::integer_sequence<int, I...>)
    {
        return Packet<T>{(I < count ? from[I] : padding)...};
    }
    (std::make_integer_sequence<int, lanes<T>>());
#endif
}

template <class T>
[[gnu::always_inline]] inline void storeSome(T* to, Packet<T> packet, int count)
{
    if (count >= lanes<T>)
        return store(to, packet);
#if defined(__AVX512F__)
    if constexpr (std::is_same_v<T, float>)
        _mm512_mask_storeu_ps(to, (1U << count) - 1, packet);
    else
        _mm512_mask_storeu_pd(to, (1U << count) - 1, packet);
#else
    unrolled<lanes<T>>([&](int i) {
        if (i < count)
            to[i] = packet[i];
    });
#endif
}

/// Calls work(first, count) for each packet of `size` numbers. Only the last can be short.
template <class T, class Work>
[[gnu::always_inline, gnu::flatten]] inline void inPackets(int size, const Work& work)
{
    int first = 0;
#pragma GCC unroll 2
    for (; first + lanes<T> <= size; first += lanes<T>)
        work(first, lanes<T>);
    if (first < size)
        work(first, size - first);
}

} // namespace attnlab::ATTNLAB_VARIANT
