#pragma once

#include "core/base/work.h"
#include "core/files/safetensors.h"
#include "core/models/operations/affine.h"

#include <functional>
#include <memory>

namespace attnlab {

/// The tensors of safetensors files, in memory of its own. A mapping would be quicker to make, but its
/// numbers would change with the file, and vanish if that were cut short. Refusals name the file.
class TensorStore {
public:
    /// Checks every tensor's place against its file, and reads none of the numbers.
    explicit TensorStore(const std::vector<std::filesystem::path>& files);

    bool contains(const std::string& name) const { return m_entries.contains(name); }
    /// Each refuses a missing tensor, or one of another shape. A matrix has its numbers only after readMatrices().
    MatrixSpan<const float> matrix(const std::string& name, int rows, int cols);
    /// For a tensor of any `shape`, in rows of `cols` numbers.
    MatrixSpan<const float> flattened(const std::string& name, const std::vector<int>& shape, int cols);
    std::vector<float> vector(const std::string& name, int size);
    /// NAME.weight, out × in, with NAME.bias if it is `biased`. Weights in bfloat16 stay so.
    Affine<float> linear(const std::string& name, int in, int out, bool biased);
    /// Reads those that were asked for.
    Work<> readMatrices();

private:
    struct Entry {
        std::filesystem::path file;
        StoredTensor stored;
        float* numbers = nullptr;
        std::uint16_t* bfloats = nullptr;

        void readBytes(std::size_t first, std::span<char> into) const;
        void read(std::size_t first, std::span<float> into) const;
    };

    Entry& entry(const std::string& name, const std::vector<int>& shape);
    /// Room that starts on a cache line.
    float* take(std::size_t floats);

    std::string m_place; ///< the file, or the folder of several
    std::map<std::string, Entry> m_entries;
    std::shared_ptr<float> m_memory; ///< room for every matrix as floats; only what is used takes up memory
    std::size_t m_used = 0;
    std::vector<std::function<void()>> m_reads; ///< still to do, a chunk each
};

} // namespace attnlab
