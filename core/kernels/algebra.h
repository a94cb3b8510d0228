#pragma once

#include "core/base/matrix.h"
#include "core/kernels/kernels.h"

#include <cmath>
#include <numeric>

// Whole-matrix conveniences over the kernels.

namespace attnlab {

/// left·right
template <class T>
BasicMatrix<T> product(ConstSpan<T> left, const BasicMatrix<T>& right)
{
    BasicMatrix<T> result(left.rows, right.cols());
    kernels<T>().multiplyAdd(left, right, result.span(), Transpose::None, 1);
    return result;
}

template <class T>
BasicMatrix<T> sumOf(BasicMatrix<T> left, const BasicMatrix<T>& right)
{
    std::transform(left.values().begin(), left.values().end(), right.values().begin(), left.values().begin(),
                   [](T a, T b) { return a + b; });
    return left;
}

template <class T>
BasicMatrix<T> tanhOf(BasicMatrix<T> values)
{
    kernels<T>().tanh(values.span());
    return values;
}

template <class T>
BasicMatrix<T> softmaxOf(BasicMatrix<T> rows)
{
    kernels<T>().softmax(rows.span(), 1);
    return rows;
}

inline Matrix identity(int size)
{
    Matrix result(size, size);
    for (int i = 0; i < size; ++i)
        result(i, i) = 1;
    return result;
}

template <class T>
double dot(std::span<T> a, std::span<T> b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <class T>
double largestMagnitude(std::span<T> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double most, double value) { return std::max(most, std::abs(value)); });
}

/// ‖x‖, scaled first so that the squares neither overflow nor vanish.
template <class T>
double norm(std::span<T> values)
{
    const double unit = largestMagnitude(values);
    if (unit == 0)
        return 0;
    double squares = 0;
    for (const double value : values)
        squares += (value / unit) * (value / unit);
    return unit * std::sqrt(squares);
}

template <class T>
bool allFinite(const BasicMatrix<T>& matrix)
{
    return kernels<T>().allFinite(matrix);
}

} // namespace attnlab
