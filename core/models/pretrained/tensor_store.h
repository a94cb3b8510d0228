#pragma once

#include "core/base/work.h"
#include "core/files/safetensors.h"

#include <functional>
#include <memory>

namespace attnlab {

/// The tensors of safetensors files, as floats in memory of its own. A mapping would be quicker to make, but its
/// numbers would change with the file, and vanish if that were cut short. Refusals name the file.
class TensorStore {
public:
    /// Checks every tensor's place against its file, and reads none of the numbers.
    explicit TensorStore(const std::vector<std::filesystem::path>& files);

    bool contains(const std::string& name) const { return m_entries.contains(name); }
    /// Both refuse a missing tensor, or one of another shape. A matrix has its numbers only after readMatrices().
    MatrixSpan<const float> matrix(const std::string& name, int rows, int cols);
    std::vector<float> vector(const std::string& name, int size);
    /// Reads those that were asked for.
    Work<> readMatrices();

private:
    struct Entry {
        std::filesystem::path file;
        StoredTensor stored;
        float* numbers = nullptr;

        void read(std::size_t first, std::span<float> into) const;
    };

    Entry& entry(const std::string& name, const std::vector<std::uint64_t>& shape);

    std::string m_place; ///< the file, or the folder of several
    std::map<std::string, Entry> m_entries;
    std::shared_ptr<float> m_memory; ///< room for every matrix
    std::size_t m_used = 0;
    std::vector<std::function<void()>> m_reads; ///< still to do, a chunk each
};

} // namespace attnlab
