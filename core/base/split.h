#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

/// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);

/// What stands between runs of these characters. Refuses more than `most` pieces.
std::vector<std::string> splitAtAny(std::string_view text, std::string_view separators,
                                    int most = std::numeric_limits<int>::max());

/// The first `most` fields between one separator and the next, empty ones too.
std::vector<std::string_view> firstFields(std::string_view line, std::string_view separator, int most);

} // namespace attnlab
