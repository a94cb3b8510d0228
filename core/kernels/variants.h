#pragma once

#include "core/kernels/kernels.h"

// variant.cpp is compiled into each of these namespaces.

namespace attnlab::portable {
template <class T>
Kernels<T> makeKernels();
}

namespace attnlab::avx2 {
template <class T>
Kernels<T> makeKernels();
}

namespace attnlab::avx512 {
template <class T>
Kernels<T> makeKernels();
}
