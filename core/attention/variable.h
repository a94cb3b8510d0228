#pragma once

#include "core/base/matrix.h"

#include <map>
#include <string>

namespace attnlab {

/// Numbers in a computation, beside the gradient of the loss with respect to them. A slice shares both.
/// Backward functions add to the gradient. Where nothing is being learned, it is empty.
template <class T>
struct Variable {
    MatrixSpan<const T> value;
    MatrixSpan<T> gradient;

    int rows() const { return value.rows; }
    int cols() const { return value.cols; }
    bool learned() const { return gradient.data != nullptr; }
    Variable middleRows(int first, int count) const
    {
        return {value.middleRows(first, count), learned() ? gradient.middleRows(first, count) : gradient};
    }
    Variable middleCols(int first, int count) const
    {
        return {value.middleCols(first, count), learned() ? gradient.middleCols(first, count) : gradient};
    }
    Variable topRows(int count) const { return middleRows(0, count); }
};

template <class T>
using Parameters = std::map<std::string, Variable<T>>;

/// Points into `values`, and into `gradients` if there are any, which have the same names and shapes.
template <class T>
Parameters<T> parametersOf(const std::map<std::string, BasicMatrix<T>>& values,
                           std::map<std::string, BasicMatrix<T>>* gradients = nullptr)
{
    Parameters<T> parameters;
    for (const auto& [name, matrix] : values)
        parameters[name] = {matrix, gradients != nullptr ? gradients->at(name).span() : MatrixSpan<T>()};
    return parameters;
}

} // namespace attnlab
