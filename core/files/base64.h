#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace attnlab {

std::string toBase64(std::string_view bytes);
/// Nothing if the text is not base64.
std::optional<std::string> fromBase64(std::string_view text);

} // namespace attnlab
