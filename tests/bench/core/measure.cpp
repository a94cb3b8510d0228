#include "tests/bench/core/work.h"

#include <fstream>

namespace attnlab::bench {

double secondsSince(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

double secondsOf(const std::function<void()>& work)
{
    const Clock::time_point start = Clock::now();
    work();
    return secondsSince(start);
}

double medianSeconds(const std::function<void()>& work, int leastCalls)
{
    for (const Clock::time_point start = Clock::now(); secondsSince(start) < 0.1;)
        work();
    std::vector<double> seconds;
    for (const Clock::time_point start = Clock::now(); secondsSince(start) < 0.3 || sizeOf(seconds) < leastCalls;)
        seconds.push_back(secondsOf(work));
    std::sort(seconds.begin(), seconds.end());
    return seconds[seconds.size() / 2];
}

double memoryBytes(std::string_view field)
{
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with(field))
            return 1024 * std::stod(line.substr(field.size() + 1));
    return 0;
}

} // namespace attnlab::bench
