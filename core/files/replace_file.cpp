#include "core/files/replace_file.h"

#include "core/base/error.h"
#include "core/files/system.h"

#include <fstream>
#include <list>
#include <random>

namespace attnlab {
namespace {

namespace fs = std::filesystem;

/// The end of a chain of symbolic links, which need not exist. The chain must not be a loop.
fs::path linkTarget(fs::path path)
{
    for (std::error_code ignored; fs::is_symlink(path, ignored);)
        path = path.parent_path() / fs::read_symlink(path);
    return path;
}

/// New content that waits beside the file that it will replace. Unless it is committed, it leaves no trace.
class Replacement {
public:
    explicit Replacement(fs::path path) : m_path(std::move(path)) {}
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement()
    {
        std::error_code ignored;
        fs::remove(m_waiting, ignored);
    }

    void write(std::string_view bytes)
    {
        std::error_code failure;
        const fs::file_status old = fs::status(m_path, failure);
        if (!fs::status_known(old))
            fail(failure.message());
        if (fs::exists(old) && !fs::is_regular_file(old))
            fail(fs::is_directory(old) ? "it is a folder" : "it is not an ordinary file");
        if (fs::exists(old) && !std::ofstream(m_path, std::ios::app))
            fail("it is read-only");
        m_target = linkTarget(m_path);
        m_waiting = m_target.parent_path() / fmt::format(".attnlab-{:08x}.part", std::random_device()());
        std::ofstream stream(m_waiting, std::ios::binary);
        if (stream && fs::exists(old)) // before the content, which may be private
            fs::permissions(m_waiting, old.permissions(), failure);
        if (stream.write(bytes.data(), std::ssize(bytes)))
            stream.close();
        if (!stream || !flushToDisk(m_waiting))
            fail(std::generic_category().message(errno));
    }

    void commit()
    {
        std::error_code failure;
        fs::rename(m_waiting, m_target, failure);
        if (failure)
            fail(failure.message());
        m_waiting.clear();
    }

private:
    [[noreturn]] void fail(const std::string& cause) const
    {
        refuse("{}: cannot be written: {}", m_path.string(), cause);
    }

    fs::path m_path;
    fs::path m_target;
    fs::path m_waiting;
};

} // namespace

void replaceFile(const fs::path& path, std::string_view bytes)
{
    Replacement replacement(path);
    replacement.write(bytes);
    replacement.commit();
}

void replaceFiles(const std::vector<NamedBytes>& files)
{
    std::list<Replacement> replacements;
    for (const NamedBytes& file : files)
        replacements.emplace_back(file.path).write(file.bytes);
    for (Replacement& replacement : replacements)
        replacement.commit();
}

void requireReplaceable(const fs::path& path)
{
    Replacement(path).write("");
}

FileStamp::FileStamp(fs::path path) : m_path(std::move(path))
{
    std::error_code ignored;
    m_time = fs::last_write_time(m_path, ignored);
    m_size = fs::file_size(m_path, ignored);
}

bool FileStamp::changedOnDisk() const
{
    std::error_code ignored;
    return fs::exists(m_path, ignored) && FileStamp(m_path) != *this;
}

} // namespace attnlab
