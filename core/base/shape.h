#pragma once

#include "core/base/matrix.h"

#include <map>
#include <string>
#include <vector>

namespace attnlab {

/// A length as a sum of named axes, such as {"query width", "key width"}. The names appear in messages.
using Extent = std::vector<std::string>;

/// A vector has no `rows` and is stored as one row. A single number has neither extent.
struct Shape {
    Extent rows;
    Extent cols;

    bool isNumber() const { return cols.empty(); }
    bool isVector() const { return rows.empty() && !cols.empty(); }
};

namespace axis {
constexpr const char* queryWidth = "query width";
constexpr const char* keyWidth = "key width";
constexpr const char* valueWidth = "value width";
constexpr const char* hiddenWidth = "hidden width";
constexpr const char* queries = "number of queries";
constexpr const char* keys = "number of keys";
} // namespace axis

/// Whether an axis counts words, of which there may be none, rather than dimensions.
bool isCountAxis(const std::string& axis);
int axisLimit(const std::string& axis);

/// The size of each axis, learned from the first matrix that has it and demanded of the rest.
class Sizes {
public:
    void set(const std::string& axis, int size) { m_sizes[axis] = size; }
    bool has(const std::string& axis) const { return m_sizes.contains(axis); }
    int of(const std::string& axis) const { return m_sizes.at(axis); }
    /// 1 for an empty extent.
    int total(const Extent& extent) const;

    /// Refuses a matrix that disagrees with what is known, giving both sizes.
    void fit(const std::string& name, int rows, int cols, const Shape& shape);

private:
    void fitExtent(const std::string& name, int size, const char* unit, const Extent& extent);

    std::map<std::string, int> m_sizes;
};

} // namespace attnlab
