#pragma once

#include "core/base/matrix.h"

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace attnlab {

/// The tensors of safetensors files, mapped into memory. Refusals name the file.
class MappedTensors {
public:
    /// Checks every tensor's place against its file, and reads none of the numbers.
    explicit MappedTensors(const std::vector<std::filesystem::path>& files);

    bool contains(const std::string& name) const { return m_entries.contains(name); }
    /// Valid as long as this is. F32 stays in the file; F16 and BF16 are widened into a copy.
    /// Refuses a missing tensor, or one of another shape.
    MatrixSpan<const float> matrix(const std::string& name, int rows, int cols);
    std::vector<float> vector(const std::string& name, int size) const;

private:
    struct Entry {
        std::string file;
        std::string type;
        std::vector<std::uint64_t> shape;
        std::string_view bytes;
    };

    void addFile(const std::filesystem::path& path);
    const Entry& entry(const std::string& name, const std::vector<std::uint64_t>& shape) const;

    std::string m_place; ///< the file, or the folder of several
    std::vector<std::shared_ptr<void>> m_regions;
    std::map<std::string, Entry> m_entries;
    std::deque<std::vector<float>> m_copies;
};

} // namespace attnlab
