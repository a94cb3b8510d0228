#include "core/models/storage/model_identity.h"

#include "core/base/split.h"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>

namespace attnlab {
namespace {

namespace fs = std::filesystem;

using Crc64 = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>; // that of xz

void addSamples(Crc64& crc, const fs::path& file)
{
    constexpr std::streamoff sampleBytes = 4096;
    constexpr std::streamoff mostSamples = 4096;
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    const std::streamoff size = stream.tellg();
    std::string sample(sampleBytes, '\0');
    for (std::streamoff at = 0; at < size; at += std::max(sampleBytes, size / mostSamples)) {
        stream.seekg(at).read(sample.data(), sampleBytes);
        crc.process_bytes(sample.data(), stream.gcount());
    }
}

} // namespace

bool isModelName(const std::string& name)
{
    std::error_code ignored;
    const bool plain = std::ranges::all_of(name, [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-./").find(static_cast<char>(c)) != std::string_view::npos;
    });
    return plain && std::ranges::count(name, '/') <= 1 && !name.starts_with('/') && !name.starts_with('.') &&
           name.find("/.") == std::string::npos && !name.ends_with('/') && !name.ends_with(modelFileSuffix) &&
           (name.find('/') == std::string::npos || !fs::exists(name, ignored));
}

std::string withoutFolders(const std::string& model)
{
    const std::vector<std::string> parts = splitAtAny(model, "/\\");
    return isModelName(model) || parts.empty() ? model : parts.back();
}

bool holdsModel(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ||
           (path.has_filename() &&
            (fs::exists(path / "config.json", ignored) || fs::exists(path / "model.safetensors", ignored)));
}

FileStamps stampsOf(const fs::path& path)
{
    static const std::set<fs::path> stems{"config",
                                          "merges",
                                          "spiece",
                                          "tokenizer",
                                          "tokenizer_config",
                                          "vocab",
                                          "added_tokens",
                                          "special_tokens_map",
                                          "chat_template",
                                          "generation_config",
                                          "preprocessor_config",
                                          "processor_config"};
    std::error_code ignored; // reading will give the cause
    FileStamps stamps;
    if (fs::is_regular_file(path, ignored))
        stamps[path] = FileStamp(path);
    for (const auto& entry : fs::directory_iterator(path, ignored))
        if (entry.path().extension() == modelFileSuffix || stems.contains(entry.path().stem()))
            stamps[entry.path()] = FileStamp(entry.path());
    return stamps;
}

std::string checksumOf(const fs::path& path)
{
    // Every edit of a scene asks again.
    static std::mutex mutex;
    static std::map<fs::path, std::pair<FileStamps, std::string>> known;
    const FileStamps stamps = stampsOf(path);
    const std::scoped_lock lock(mutex);
    auto& [earlier, checksum] = known[path];
    if (stamps == earlier)
        return checksum;
    Crc64 crc;
    for (const auto& entry : stamps)
        if (entry.first == path || entry.first.extension() == modelFileSuffix)
            addSamples(crc, entry.first);
    earlier = stamps;
    return checksum = stamps.empty() ? "" : fmt::format("{:016x}", crc.checksum());
}

} // namespace attnlab
