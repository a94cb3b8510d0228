#include "core/trace/stage.h"

#include "core/base/names.h"

#include <algorithm>
#include <array>
#include <functional>

namespace attnlab {

std::string Stage::name() const
{
    constexpr std::array names{"read",  "backward", "keys",    "position", "query",   "key",         "value",
                               "split", "project",  "score",   "scale",    "mask",    "normalize",   "weights",
                               "weigh", "sum",      "context", "combine",  "predict", "concatenate", "collect"};
    static_assert(names.size() == static_cast<std::size_t>(StageKind::Collect) + 1);
    return kind == StageKind::Read ? inQuotes(word) : names[static_cast<std::size_t>(kind)];
}

StagePlan joined(StagePlan first, const StagePlan& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::vector<std::string> stageNames(const StagePlan& plan)
{
    std::vector<std::string> names(plan.size());
    std::transform(plan.begin(), plan.end(), names.begin(), std::mem_fn(&Stage::name));
    return names;
}

} // namespace attnlab
