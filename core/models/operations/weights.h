#pragma once

#include "core/base/matrix.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace attnlab {

/// A network's parameters by name. A bias or a vector is one row.
template <class T>
using BasicWeights = std::map<std::string, BasicMatrix<T>>;
using Weights = BasicWeights<float>;

struct WeightShape {
    std::string name;
    int rows = 0;
    int cols = 0;
    double spread = 0; ///< the standard deviation of its first values
    double pace = 1;   ///< its share of the learning rate
    double mean = 0;   ///< of its first values
};
using WeightShapes = std::vector<WeightShape>;

/// A linear map whose outputs start about as large as its inputs.
WeightShape linearShape(std::string name, int inputs, int outputs);

/// Adds `name`.W, .U, .b and .c, each with the columns of the gates r, z and n side by side.
void addGruShapes(WeightShapes& shapes, const std::string& name, int inputs, int width);

template <class T>
BasicWeights<T> initialWeights(const WeightShapes& shapes, std::uint64_t seed);

/// The tensors named `prefix` + a shape's name, without the prefix and without the others.
/// Refuses one that is missing, of another shape or not finite, naming it.
Weights checkedWeights(Weights tensors, const WeightShapes& shapes, const std::string& prefix = "");

} // namespace attnlab
