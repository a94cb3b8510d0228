#include "core/kernels/tasks.h"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <vector>

namespace attnlab {

// A loop ends only when every thread has reached its end. If other programs hold the cores, that takes milliseconds,
// and decoding has dozens of loops for each token. So after such a wait the caller works alone for a while.
void forEachTask(int count, bool shared, const std::function<void(int)>& work)
{
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration longWait = std::chrono::milliseconds(2);
    constexpr Clock::duration longestAlone = std::chrono::milliseconds(200);
    thread_local Clock::time_point aloneUntil;

    const Clock::time_point start = shared && count > 1 ? Clock::now() : Clock::time_point();
    if (start <= aloneUntil) {
        for (int task = 0; task < count; ++task)
            work(task);
        return;
    }

    std::vector<std::exception_ptr> failures(count);
    Clock::duration worked{};
#pragma omp parallel
    {
        const Clock::time_point began = Clock::now();
#pragma omp for schedule(dynamic) nowait
        for (int task = 0; task < count; ++task)
            try {
                work(task);
            } catch (...) { // nothing may be thrown out of an OpenMP loop
                failures[task] = std::current_exception();
            }
        if (omp_get_thread_num() == 0)
            worked = Clock::now() - began;
    }
    const Clock::time_point end = Clock::now();
    if (const Clock::duration waited = end - start - worked; waited > longWait + worked)
        aloneUntil = end + std::min(10 * waited, longestAlone);

    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
}

} // namespace attnlab
