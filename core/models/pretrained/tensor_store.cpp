#include "core/models/pretrained/tensor_store.h"

#include "core/base/error.h"
#include "core/files/system.h"
#include "core/kernels/tasks.h"

#include <fmt/ranges.h>

#include <fstream>
#include <limits>

namespace attnlab {
namespace {

constexpr std::size_t floatsPerChunk = std::size_t{1} << 20U;
constexpr int chunksPerSlice = 16;

/// Rounded up, so that the next matrix starts on a cache line.
std::uint64_t floatsReservedFor(const StoredTensor& tensor)
{
    return tensor.shape.size() == 2 && tensor.holdsFloats() ? (tensor.shape[0] * tensor.shape[1] + 15) / 16 * 16 : 0;
}

std::shared_ptr<float> uninitializedFloats(std::uint64_t count)
{
    constexpr std::align_val_t hugePage{std::size_t{2} << 20U};
    if (count > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(float))
        throw std::bad_alloc();
    void* memory = ::operator new(count * sizeof(float), hugePage);
    preferHugePages(memory, count * sizeof(float));
    return {static_cast<float*>(memory), [](float* floats) { ::operator delete(floats, hugePage); }};
}

} // namespace

TensorStore::TensorStore(const std::vector<std::filesystem::path>& files)
    : m_place((files.size() == 1 ? files.front() : files.at(0).parent_path()).string())
{
    std::uint64_t floats = 0;
    for (const std::filesystem::path& path : files)
        for (const auto& [name, stored] : readTensorHeader(path).tensors) {
            m_entries[name] = {path, stored};
            floats += floatsReservedFor(stored);
        }
    m_memory = within(m_place, [&] { return uninitializedFloats(floats); });
}

void TensorStore::Entry::read(std::size_t first, std::span<float> into) const
{
    const bool widens = stored.type != "F32";
    const std::uint64_t itemBytes = widens ? 2 : 4;
    std::string narrow(widens ? into.size() * itemBytes : 0, '\0');
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(stored.begin + first * itemBytes));
    if (!stream.read(widens ? narrow.data() : reinterpret_cast<char*>(into.data()),
                     static_cast<std::streamsize>(into.size() * itemBytes)))
        refuse("{}: was cut short or removed while it was being read", file.string());
    if (widens)
        decodeFloats(stored.type, narrow, into);
}

TensorStore::Entry& TensorStore::entry(const std::string& name, const std::vector<std::uint64_t>& shape)
{
    const auto found = m_entries.find(name);
    if (found == m_entries.end())
        refuse("{}: the tensor '{}' is missing", m_place, name);
    const std::string file = found->second.file.string();
    const StoredTensor& tensor = found->second.stored;
    if (tensor.shape != shape)
        refuse("{}: the tensor '{}' is {}, but config.json makes it {}", file, name, fmt::join(tensor.shape, " × "),
               fmt::join(shape, " × "));
    if (!tensor.holdsFloats())
        refuse("{}: the tensor '{}' has the type {}; only F32, F16 and BF16 are read", file, name, tensor.type);
    return found->second;
}

MatrixSpan<const float> TensorStore::matrix(const std::string& name, int rows, int cols)
{
    Entry& tensor = entry(name, {static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(cols)});
    if (tensor.numbers == nullptr) {
        tensor.numbers = m_memory.get() + m_used;
        m_used += floatsReservedFor(tensor.stored);
        const std::size_t count = static_cast<std::size_t>(rows) * cols;
        for (std::size_t first = 0; first < count; first += floatsPerChunk)
            m_reads.emplace_back(
                std::bind_front(&Entry::read, &tensor, first,
                                std::span(tensor.numbers + first, std::min(floatsPerChunk, count - first))));
    }
    return {tensor.numbers, rows, cols, cols};
}

std::vector<float> TensorStore::vector(const std::string& name, int size)
{
    const Entry& tensor = entry(name, {static_cast<std::uint64_t>(size)});
    std::vector<float> numbers(size);
    tensor.read(0, numbers);
    return numbers;
}

Work<> TensorStore::readMatrices()
{
    for (int done = 0; done < sizeOf(m_reads); done += chunksPerSlice) {
        co_yield Progress{done, sizeOf(m_reads)};
        forEachTask(std::min(chunksPerSlice, sizeOf(m_reads) - done), m_used > floatsPerChunk,
                    [&](int task) { m_reads[done + task](); });
    }
    m_reads.clear();
}

} // namespace attnlab
