#pragma once

#include <filesystem>
#include <string_view>

namespace attnlab {

/// Writes beside `path` and renames, so that a failure leaves any earlier file whole. Refusals name the file.
void replaceFile(const std::filesystem::path& path, std::string_view bytes);

/// Refuses a path that replaceFile could not write, so that long work need not be done in vain.
void requireReplaceable(const std::filesystem::path& path);

} // namespace attnlab
