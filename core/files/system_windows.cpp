#include "core/files/system.h"

#include <fcntl.h>
#include <io.h>

#include <cstdlib>

namespace attnlab {

bool flushToDisk(const std::filesystem::path& path)
{
    const int file = _wopen(path.c_str(), _O_WRONLY);
    const bool flushed = file >= 0 && _commit(file) == 0;
    if (file >= 0)
        _close(file);
    return flushed;
}

std::filesystem::path homeFolder()
{
    const wchar_t* home = _wgetenv(L"USERPROFILE");
    return home != nullptr ? home : L"";
}

/// Windows gives them only to a privileged program.
void preferHugePages(void* /*memory*/, std::size_t /*bytes*/) {}

} // namespace attnlab
