#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

/// Writes beside `path`, flushes to disk and renames, so that a failure leaves any earlier file whole. A symbolic
/// link stays a link and a file keeps its permissions. A read-only file is refused. Refusals name the file.
void replaceFile(const std::filesystem::path& path, std::string_view bytes);

struct NamedBytes {
    std::filesystem::path path;
    std::string bytes;
};
/// The same for several files, which must be different ones: none is replaced until all are written.
void replaceFiles(const std::vector<NamedBytes>& files);

/// From now on, a file that the program has read is never replaced, by any of its names. A command asks for this.
void protectInputs();
/// Whatever reads a user's file says so here.
void noteInput(const std::filesystem::path& path);
/// For the one file that a command reads in order to write it again: a checkpoint.
void releaseInput(const std::filesystem::path& path);

/// Refuses a path that replaceFile could not write, so that long work need not be done in vain.
void requireReplaceable(const std::filesystem::path& path);

/// A file's size and time at one moment. Take one when the file is read, and again when it is saved.
class FileStamp {
public:
    FileStamp() = default;
    explicit FileStamp(std::filesystem::path path);

    /// Whether something has written the file since. False if there is no file now, as nothing can be lost then.
    bool changedOnDisk() const;
    bool operator==(const FileStamp&) const = default;

private:
    std::filesystem::path m_path;
    std::filesystem::file_time_type m_time;
    std::uintmax_t m_size = 0;
};

} // namespace attnlab
