#pragma once

#include <functional>

namespace attnlab {

/// Calls work(0) … work(count − 1), on OpenMP's threads if `shared` and while they have cores to run on. The tasks
/// should be of about one size. Throws what the lowest failing task threw.
void forEachTask(int count, bool shared, const std::function<void(int)>& work);

} // namespace attnlab
