#pragma once

#include "core/base/matrix.h"

#include <fmt/ranges.h>

#include <functional>
#include <string>

namespace attnlab {

/// change(item) for each item. `change` may be a pointer to a member.
template <class Items, class Change,
          class Changed = std::decay_t<std::invoke_result_t<Change&, const typename Items::value_type&>>>
std::vector<Changed> collect(const Items& items, Change change)
{
    std::vector<Changed> changed;
    changed.reserve(items.size());
    for (const auto& item : items)
        changed.push_back(std::invoke(change, item));
    return changed;
}

/// The index of the first item whose `part` equals `value`, or −1.
template <class Items, class Value, class Part = std::identity>
int indexOf(const Items& items, const Value& value, Part part = {})
{
    for (int i = 0; i < sizeOf(items); ++i)
        if (std::invoke(part, items[i]) == value)
            return i;
    return -1;
}

template <class Value, class Items, class Part = std::identity>
bool isAmong(const Value& value, const Items& items, Part part = {})
{
    return indexOf(items, value, part) >= 0;
}

template <class Items>
std::string listed(const Items& items, std::string_view separator = ", ")
{
    return fmt::format("{}", fmt::join(items, separator));
}

} // namespace attnlab
