#include "core/files/replace_file.h"

#include "core/base/error.h"

#include <fstream>
#include <random>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace attnlab {
namespace {

/// Or a power cut could leave the new name with no content.
void flushToDisk([[maybe_unused]] const std::filesystem::path& path)
{
#ifndef _WIN32
    if (const int file = open(path.c_str(), O_RDONLY); file >= 0) {
        fsync(file);
        close(file);
    }
#endif
}

/// Returns the name of the temporary file.
std::filesystem::path writeBeside(const std::filesystem::path& path, std::string_view bytes)
{
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
        refuse("{}: cannot be written: it is not an ordinary file", path.string());
    std::filesystem::path temporary = path;
    temporary += fmt::format(".{:08x}.part", std::random_device()());
    std::ofstream stream(temporary, std::ios::binary);
    stream.write(bytes.data(), std::ssize(bytes));
    if (stream.is_open())
        stream.close();
    if (!stream) {
        const std::string cause = std::generic_category().message(errno);
        std::filesystem::remove(temporary, ignored);
        refuse("{}: cannot be written: {}", path.string(), cause);
    }
    return temporary;
}

} // namespace

void replaceFile(const std::filesystem::path& path, std::string_view bytes)
{
    const std::filesystem::path temporary = writeBeside(path, bytes);
    flushToDisk(temporary);
    std::error_code failure;
    std::filesystem::rename(temporary, path, failure);
    if (failure) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        refuse("{}: cannot be written: {}", path.string(), failure.message());
    }
}

void requireReplaceable(const std::filesystem::path& path)
{
    std::error_code ignored;
    std::filesystem::remove(writeBeside(path, ""), ignored);
}

} // namespace attnlab
