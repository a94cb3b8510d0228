#pragma once

#include <filesystem>
#include <string>

namespace attnlab {

/// A whole file. Refuses one that is missing, unreadable or past the size limit, naming it.
std::string readBytes(const std::filesystem::path& path);

/// A whole UTF-8 file without its byte-order mark. Refuses any other encoding, naming the file.
std::string readText(const std::filesystem::path& path);

} // namespace attnlab
