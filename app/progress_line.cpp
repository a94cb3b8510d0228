#include "app/progress_line.h"

#include <chrono>

namespace attnlab {

Progress progressLines()
{
    using Clock = std::chrono::steady_clock;
    return [last = Clock::now()](int done, int total) mutable {
        if (Clock::now() - last < std::chrono::seconds(2))
            return;
        last = Clock::now();
        fmt::print(stderr, "attnlab: {} of {}\n", done, total);
    };
}

} // namespace attnlab
