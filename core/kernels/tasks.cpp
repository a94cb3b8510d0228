#include "core/kernels/tasks.h"

#include <exception>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace attnlab {

int threadCount()
{
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

void forEachTask(int count, bool shared, const std::function<void(int)>& work)
{
    if (!shared || count < 2) {
        for (int task = 0; task < count; ++task)
            work(task);
        return;
    }
    std::vector<std::exception_ptr> failures(count);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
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
