#include "core/base/shape.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/names.h"

#include <fmt/ranges.h>

namespace attnlab {

bool isCountAxis(const std::string& axis)
{
    return axis.starts_with("number of");
}

int axisLimit(const std::string& axis)
{
    return isCountAxis(axis) ? limits::words : limits::dimensions;
}

int Sizes::total(const Extent& extent) const
{
    int sum = extent.empty() ? 1 : 0;
    for (const std::string& axis : extent)
        sum += of(axis);
    return sum;
}

void Sizes::fit(const std::string& name, int rows, int cols, const Shape& shape)
{
    fitExtent(name, rows, "row", shape.rows);
    fitExtent(name, cols, shape.rows.empty() ? "number" : "column", shape.cols);
}

void Sizes::fitExtent(const std::string& name, int size, const char* unit, const Extent& extent)
{
    int rest = size;
    Extent unknown;
    for (const std::string& axis : extent) {
        if (has(axis))
            rest -= of(axis);
        else
            unknown.push_back(axis);
    }
    if (!unknown.empty()) {
        if (unknown.size() == 1)
            set(unknown.front(), std::max(rest, 0));
        return;
    }
    if (size == total(extent))
        return;
    const std::string found = name + " has " + counted(size, unit);
    if (extent.empty())
        refuse("{}, but needs 1", found);
    refuse("{}, but needs {} (the {})", found, total(extent), fmt::join(extent, " plus the "));
}

} // namespace attnlab
