#pragma once

#include "core/base/error.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace attnlab {

/// A whole file. Refuses one that is missing, unreadable or past the size limit, naming it.
std::string readBytes(const std::filesystem::path& path);

std::string_view withoutByteOrderMark(std::string_view bytes);
/// The same, but it refuses any encoding but UTF-8.
std::string_view utf8Text(std::string_view bytes);
/// As UTF-8, if the bytes start with the byte-order mark of UTF-16.
std::optional<std::string> fromUtf16(std::string_view bytes);

/// A whole file in either of those, as UTF-8 without a byte-order mark. Refuses any other encoding, naming the file.
std::string readText(const std::filesystem::path& path);

/// parse(the file's text, arguments…). Refusals name the file.
template <class Parse, class... Arguments>
auto parseFile(const std::filesystem::path& path, Parse parse, const Arguments&... arguments)
{
    const std::string text = readText(path);
    return within(path.string(), [&] { return parse(text, arguments...); });
}

} // namespace attnlab
