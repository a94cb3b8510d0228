#include "core/files/zip_archive.h"

#include "core/base/error.h"

#include <zip.h>

#include <memory>

namespace attnlab {

std::string zipArchive(const std::vector<NamedBytes>& members)
{
    constexpr zip_uint16_t firstOfJanuary1980 = 0x21;
    const auto require = [](bool succeeded) {
        if (!succeeded)
            refuse("there is not enough memory for the archive");
    };
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> buffer(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr),
                                                           zip_discard);
    require(archive != nullptr);
    zip_source_keep(buffer.get()); // the archive frees it too
    for (const NamedBytes& member : members) {
        zip_source_t* content = zip_source_buffer(archive.get(), member.bytes.data(), member.bytes.size(), 0);
        const zip_int64_t index =
            zip_file_add(archive.get(), member.path.generic_string().c_str(), content, ZIP_FL_ENC_UTF_8);
        require(index >= 0 && zip_file_set_dostime(archive.get(), index, 0, firstOfJanuary1980, 0) == 0);
    }
    require(zip_close(archive.get()) == 0);
    static_cast<void>(archive.release()); // closing freed it

    zip_stat_t written;
    require(zip_source_stat(buffer.get(), &written) == 0 && zip_source_open(buffer.get()) == 0);
    std::string bytes(written.size, '\0');
    require(zip_source_read(buffer.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    return bytes;
}

} // namespace attnlab
