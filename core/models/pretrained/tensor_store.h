#pragma once

#include "core/base/work.h"
#include "core/files/safetensors.h"

#include <memory>

namespace attnlab {

/// The tensors of safetensors files, as floats in memory of its own. A mapping would be quicker to make, but its
/// numbers would change with the file, and vanish if that were cut short. Refusals name the file.
class TensorStore {
public:
    /// Checks every tensor's place against its file, and reads none of the numbers.
    explicit TensorStore(const std::vector<std::filesystem::path>& files);

    bool contains(const std::string& name) const { return m_entries.contains(name); }
    /// These refuse a missing tensor, or one of another shape. This one has its numbers only after readMatrices().
    MatrixSpan<const float> matrix(const std::string& name, int rows, int cols);
    FloatMatrix copy(const std::string& name, int rows, int cols);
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
    /// Part of a matrix that is still to be read.
    struct Chunk {
        const Entry* tensor;
        std::size_t first;
        std::size_t count;
    };

    Entry& entry(const std::string& name, const std::vector<std::uint64_t>& shape);

    std::string m_place; ///< the file, or the folder of several
    std::map<std::string, Entry> m_entries;
    std::shared_ptr<float> m_memory; ///< room for every matrix
    std::size_t m_used = 0;
    std::vector<Chunk> m_unread;
};

} // namespace attnlab
