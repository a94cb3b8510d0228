#pragma once

#include <functional>

namespace attnlab {

/// How many threads share tasks: 1 without OpenMP.
int threadCount();

/// Calls work(0) … work(count − 1), on OpenMP's threads if `shared`. Throws what the lowest failing task threw.
void forEachTask(int count, bool shared, const std::function<void(int)>& work);

} // namespace attnlab
