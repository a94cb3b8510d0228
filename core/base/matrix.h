#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

// Rows are vectors, and storage is row-major. A linear map is y = x·W with W stored in × out.
// In scores, masks and weights, rows are queries and columns are keys.
// These types only hold numbers, so that public headers need no Eigen; the arithmetic is in core/kernels.

namespace attnlab {

/// A container's size as the int that indexes it.
template <class Container>
int sizeOf(const Container& container)
{
    return static_cast<int>(std::size(container));
}

/// A window onto someone else's numbers. Row r starts at data + r·stride.
template <class T>
struct MatrixSpan {
    T* data = nullptr;
    int rows = 0;
    int cols = 0;
    std::ptrdiff_t stride = 0;

    T& operator()(int r, int c) const { return data[r * stride + c]; }
    std::span<T> row(int r) const { return {data + r * stride, static_cast<std::size_t>(cols)}; }
    MatrixSpan middleRows(int first, int count) const { return {data + first * stride, count, cols, stride}; }
    MatrixSpan middleCols(int first, int count) const { return {data + first, rows, count, stride}; }
    operator MatrixSpan<const T>() const { return {data, rows, cols, stride}; }
};

/// Read-only numbers as a function argument. T is not deduced from it, so matrices and mutable spans convert.
template <class T>
using ConstSpan = std::type_identity_t<MatrixSpan<const T>>;

template <class T>
class BasicMatrix {
public:
    BasicMatrix() = default;
    BasicMatrix(int rows, int cols, T fill = T{})
        : m_rows(rows), m_cols(cols), m_values(static_cast<std::size_t>(rows) * cols, fill)
    {
    }
    BasicMatrix(std::initializer_list<std::initializer_list<T>> rows)
        : m_rows(sizeOf(rows)), m_cols(m_rows > 0 ? sizeOf(*rows.begin()) : 0)
    {
        for (const auto& row : rows) {
            if (sizeOf(row) != m_cols)
                throw std::invalid_argument("the rows of a matrix must have one length");
            m_values.insert(m_values.end(), row.begin(), row.end());
        }
    }
    /// Copies, converting the number type.
    template <class U>
    explicit BasicMatrix(MatrixSpan<U> source) : BasicMatrix(source.rows, source.cols)
    {
        for (int r = 0; r < m_rows; ++r)
            std::transform(source.row(r).begin(), source.row(r).end(), row(r).begin(),
                           [](U value) { return static_cast<T>(value); });
    }

    int rows() const { return m_rows; }
    int cols() const { return m_cols; }
    bool empty() const { return m_values.empty(); }

    T& operator()(int r, int c) { return m_values[offset(r, c)]; }
    const T& operator()(int r, int c) const { return m_values[offset(r, c)]; }
    std::span<T> row(int r) { return span().row(r); }
    std::span<const T> row(int r) const { return span().row(r); }
    std::span<T> values() { return m_values; }
    std::span<const T> values() const { return m_values; }

    MatrixSpan<T> span() { return {m_values.data(), m_rows, m_cols, m_cols}; }
    MatrixSpan<const T> span() const { return {m_values.data(), m_rows, m_cols, m_cols}; }
    operator MatrixSpan<const T>() const { return span(); }

    BasicMatrix middleRows(int first, int count) const { return BasicMatrix(span().middleRows(first, count)); }
    BasicMatrix middleCols(int first, int count) const { return BasicMatrix(span().middleCols(first, count)); }

    BasicMatrix transposed() const
    {
        BasicMatrix result(m_cols, m_rows);
        for (int r = 0; r < m_rows; ++r)
            for (int c = 0; c < m_cols; ++c)
                result(c, r) = (*this)(r, c);
        return result;
    }

    /// Adds rows at the bottom. A matrix with no rows takes their width.
    void appendRows(MatrixSpan<const T> more)
    {
        assert(m_rows == 0 || more.cols == m_cols);
        m_cols = more.cols;
        m_rows += more.rows;
        for (int r = 0; r < more.rows; ++r)
            m_values.insert(m_values.end(), more.row(r).begin(), more.row(r).end());
    }

    bool operator==(const BasicMatrix&) const = default;

private:
    std::size_t offset(int r, int c) const
    {
        assert(r >= 0 && r < m_rows && c >= 0 && c < m_cols);
        return static_cast<std::size_t>(r) * m_cols + c;
    }

    int m_rows = 0;
    int m_cols = 0;
    std::vector<T> m_values;
};

using Matrix = BasicMatrix<double>;
using FloatMatrix = BasicMatrix<float>;
using FlagMatrix = BasicMatrix<std::uint8_t>;

/// [left right]; both have the same number of rows.
template <class T>
BasicMatrix<T> sideBySide(const BasicMatrix<T>& left, const BasicMatrix<T>& right)
{
    BasicMatrix<T> result(left.rows(), left.cols() + right.cols());
    for (int r = 0; r < left.rows(); ++r)
        std::copy(right.row(r).begin(), right.row(r).end(),
                  std::copy(left.row(r).begin(), left.row(r).end(), result.row(r).begin()));
    return result;
}

/// The index of the first largest value.
template <class Range>
int argMax(const Range& values)
{
    return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

} // namespace attnlab
