#include "core/files/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace attnlab {

bool flushToDisk(const std::filesystem::path& path)
{
    const int file = open(path.c_str(), O_RDONLY);
    const bool failed = file >= 0 && fsync(file) != 0 && errno != EINVAL; // EINVAL: this file system cannot flush
    if (file >= 0)
        close(file);
    return !failed;
}

std::filesystem::path homeFolder()
{
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "";
}

void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes)
{
#ifdef __linux__
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

} // namespace attnlab
