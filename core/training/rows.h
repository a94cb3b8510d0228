#pragma once

#include "core/kernels/kernels.h"

// The kernels on single rows, for the layers.

namespace attnlab {

/// to += factor·from, over the length of `to`
template <class T>
void addScaled(std::span<T> to, std::type_identity_t<std::span<const T>> from, std::type_identity_t<T> factor = 1)
{
    static const auto kernel = kernels<T>().addScaled;
    kernel(to.data(), from.data(), sizeOf(to), factor);
}

template <class T>
T innerProduct(std::span<T> left, std::span<T> right)
{
    static const auto kernel = kernels<T>().innerProduct;
    return kernel(left.data(), right.data(), sizeOf(left));
}

} // namespace attnlab
