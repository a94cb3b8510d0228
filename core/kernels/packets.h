#pragma once

// Compiled once per instruction set, under the same rule as variant.cpp: only Eigen and plain arithmetic.

#include "core/kernels/kernels.h"

#include <Eigen/Core>

namespace attnlab::ATTNLAB_VARIANT {

/// Eigen's operations on one register of numbers.
namespace simd = Eigen::internal;

template <class T>
using Packet = typename simd::packet_traits<T>::type;
template <class T>
constexpr int lanes = simd::packet_traits<T>::size;

constexpr int least(int a, int b)
{
    return a < b ? a : b;
}

template <class T>
Packet<T> broadcast(T value)
{
    return simd::pset1<Packet<T>>(value);
}

template <class T>
Packet<T> load(const T* from)
{
    return simd::ploadu<Packet<T>>(from);
}

#ifdef __AVX512F__

inline __mmask16 firstLanes(int count)
{
    return (1U << least(count, 16)) - 1;
}

/// Up to a packet of numbers, followed by `padding`.
template <class T>
Packet<T> loadSome(const T* from, int count, T padding = 0)
{
    if constexpr (std::is_same_v<T, float>)
        return _mm512_mask_loadu_ps(broadcast(padding), firstLanes(count), from);
    else
        return _mm512_mask_loadu_pd(broadcast(padding), firstLanes(count), from);
}

template <class T>
void storeSome(T* to, Packet<T> packet, int count)
{
    if constexpr (std::is_same_v<T, float>)
        _mm512_mask_storeu_ps(to, firstLanes(count), packet);
    else
        _mm512_mask_storeu_pd(to, firstLanes(count), packet);
}

#else

template <class T>
Packet<T> loadSome(const T* from, int count, T padding = 0)
{
    if (count >= lanes<T>)
        return load(from);
    Eigen::Array<T, lanes<T>, 1> numbers;
    for (int i = 0; i < lanes<T>; ++i)
        numbers[i] = i < count ? from[i] : padding;
    return load(numbers.data());
}

template <class T>
void storeSome(T* to, Packet<T> packet, int count)
{
    Eigen::Array<T, lanes<T>, 1> numbers;
    simd::pstoreu(numbers.data(), packet);
    for (int i = 0; i < lanes<T>; ++i)
        if (i < count)
            to[i] = numbers[i];
}

#endif

/// Calls work(i) for each i below Count, with no loop left to keep the packets that it indexes out of registers.
template <int Count, class Work>
EIGEN_ALWAYS_INLINE void unrolled(const Work& work)
{
    if constexpr (Count > 0) {
        unrolled<Count - 1>(work);
        work(Count - 1);
    }
}

} // namespace attnlab::ATTNLAB_VARIANT
