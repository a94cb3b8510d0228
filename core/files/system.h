#pragma once

#include <cstddef>
#include <filesystem>

// All that the core asks of an operating system beyond the standard library. A path's narrow form is UTF-8 on every
// system: on Windows, the program's manifest sees to that.

namespace attnlab {

/// Or a power cut could leave a new name with no content. False, with errno set, if the disk reports a failure.
bool flushToDisk(const std::filesystem::path& path);

/// Empty if the environment names none.
std::filesystem::path homeFolder();

/// A hint for memory that is about to be filled. It spares most of the page faults, which cost more than the filling.
void preferHugePages(void* memory, std::size_t bytes);

} // namespace attnlab
