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

// From bfloat_product.cpp.
namespace attnlab::bfloat {
void multiplyAddRough(MatrixSpan<const float> left, MatrixSpan<const float> right, MatrixSpan<float> out,
                      Transpose transpose, float factor);
}
