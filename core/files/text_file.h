#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace attnlab {

/// A whole file. Refuses one that is missing, unreadable or past the size limit, naming it.
std::string readBytes(const std::filesystem::path& path);

std::string_view withoutByteOrderMark(std::string_view bytes);
/// The same, but it refuses any encoding but UTF-8.
std::string_view utf8Text(std::string_view bytes);

/// A whole UTF-8 file without its byte-order mark. Refuses any other encoding, naming the file.
std::string readText(const std::filesystem::path& path);

/// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);

/// What stands between spaces and tabs. Refuses more than `most` pieces.
std::vector<std::string> splitAtSpaces(std::string_view line, int most);

} // namespace attnlab
