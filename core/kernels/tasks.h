#pragma once

#include <exception>
#include <vector>

namespace attnlab {

/// Calls work(0) … work(count − 1), on OpenMP's threads if `shared`. Throws what the lowest failing task threw.
template <class Work>
void forEachTask(int count, bool shared, const Work& work)
{
    if (!shared || count < 2) { // even a region of one thread costs a microsecond
        for (int task = 0; task < count; ++task)
            work(task);
        return;
    }
    std::vector<std::exception_ptr> failures(count);
#pragma omp parallel for schedule(dynamic)
    for (int task = 0; task < count; ++task)
        try {
            work(task);
        } catch (...) { // nothing may be thrown out of an OpenMP loop
            failures[task] = std::current_exception();
        }
    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
}

} // namespace attnlab
