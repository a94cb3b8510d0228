#include "core/formats/text_file.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <utf8proc.h>

#include <fstream>
#include <string_view>

namespace attnlab {

std::string readBytes(const std::filesystem::path& path)
{
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure)
        refuse("{}: cannot be read: {}", path.string(), failure.message());
    if (size > limits::fileBytes)
        refuse("{}: is larger than the limit of {} MB for a file", path.string(), limits::fileBytes >> 20U);
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        refuse("{}: cannot be read: {}", path.string(), std::generic_category().message(errno));
    return bytes;
}

std::string readText(const std::filesystem::path& path)
{
    std::string text = readBytes(path);
    if (utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), nullptr, 0,
                           utf8proc_option_t{}) < 0)
        refuse("{}: is not UTF-8 text; save it as UTF-8", path.string());
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark))
        text.erase(0, byteOrderMark.size());
    return text;
}

} // namespace attnlab
