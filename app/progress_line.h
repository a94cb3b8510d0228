#pragma once

#include "core/base/work.h"

#include <fmt/format.h>

#include <chrono>

namespace attnlab {

/// Runs work to its end, and says on standard error every two seconds how far it is.
template <class T>
T finishAloud(Work<T> work)
{
    using Clock = std::chrono::steady_clock;
    for (auto last = Clock::now(); work.advance();)
        if (Clock::now() - last >= std::chrono::seconds(2) && work.progress().total > 0) {
            last = Clock::now();
            fmt::print(stderr, "attnlab: {} of {}\n", work.progress().done, work.progress().total);
        }
    return work.finish();
}

} // namespace attnlab
