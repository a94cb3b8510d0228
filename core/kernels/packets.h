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

/// Fewer numbers than a packet holds, followed by `padding`.
template <class T>
Packet<T> loadSome(const T* from, int count, T padding = 0)
{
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
