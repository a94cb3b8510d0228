#pragma once

#include "core/attention/variable.h"
#include "core/kernels/kernels.h"

#include <Eigen/Core>

// Eigen's notation over the program's matrices, for writing formulas. Rows are vectors. Write a matrix product as
// times(a, b): Eigen's own `a * b` is compiled for the oldest processor, and is three times slower.

namespace attnlab {

template <class T>
using Rows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// factor·left·right, waiting to be assigned or added to an Out.
template <class T>
struct Times {
    MatrixSpan<const T> left;
    MatrixSpan<const T> right;
    Transpose transpose;
    T factor;
};

/// One side may be a transpose().
template <class Left, class Right, class T = typename Left::Scalar>
Times<T> times(const Left& left, const Right& right, std::type_identity_t<T> factor = 1)
{
    static_assert(Left::IsRowMajor || Right::IsRowMajor);
    const auto stored = [](const auto& side) {
        return MatrixSpan<const T>{side.data(), static_cast<int>(side.outerSize()), static_cast<int>(side.innerSize()),
                                   side.outerStride()};
    };
    const Transpose turned = Left::IsRowMajor ? Transpose::Right : Transpose::Left;
    return {stored(left), stored(right), Left::IsRowMajor && Right::IsRowMajor ? Transpose::None : turned, factor};
}

/// Numbers that a formula writes.
template <class T>
class Out : public Eigen::Map<Rows<T>, 0, Eigen::OuterStride<>> {
public:
    using Map = Eigen::Map<Rows<T>, 0, Eigen::OuterStride<>>;
    using Map::operator=;
    using Map::operator+=;

    Out(MatrixSpan<T> span) : Map(span.data, span.rows, span.cols, span.stride), m_span(span) {}
    MatrixSpan<T> span() const { return m_span; }

    Out& operator=(const Times<T>& product)
    {
        kernels<T>().multiply(product.left, product.right, m_span, product.transpose, product.factor);
        return *this;
    }
    /// For gradients, which may be rough where that is quicker.
    void operator+=(const Times<T>& product)
    {
        const auto multiplyAdd = product.left.rows > 1 ? kernels<T>().multiplyAddRough : kernels<T>().multiplyAdd;
        multiplyAdd(product.left, product.right, m_span, product.transpose, product.factor);
    }

private:
    MatrixSpan<T> m_span;
};

/// Numbers that a formula reads. A backward function adds to their gradient().
template <class T>
class In : public Eigen::Map<const Rows<T>, 0, Eigen::OuterStride<>> {
public:
    using Map = Eigen::Map<const Rows<T>, 0, Eigen::OuterStride<>>;

    In(Variable<T> x) : Map(x.value.data, x.rows(), x.cols(), x.value.stride), m_variable(x) {}
    In(MatrixSpan<const T> span) : In(Variable<T>{span}) {}
    In(MatrixSpan<T> span) : In(Variable<T>{span}) {}
    MatrixSpan<const T> span() const { return m_variable.value; }

    Out<T> gradient() const { return m_variable.gradient; }

private:
    Variable<T> m_variable;
};

} // namespace attnlab
