#include "core/models/pretrained/mapped_tensors.h"

#include "core/base/error.h"
#include "core/files/safetensors.h"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <fmt/ranges.h>

namespace attnlab {
namespace {

// Older files, GPT-2's among them, start their tensors at an odd byte. These processors load floats from any address.
#if defined(__x86_64__) || defined(_M_X64) || defined(__aarch64__) || defined(_M_ARM64)
constexpr bool loadsFromAnyAddress = true;
#else
constexpr bool loadsFromAnyAddress = false;
#endif

} // namespace

MappedTensors::MappedTensors(const std::vector<std::filesystem::path>& files)
    : m_place((files.size() == 1 ? files.front() : files.at(0).parent_path()).string())
{
    for (const std::filesystem::path& path : files)
        within(path.string(), [&] { addFile(path); });
}

void MappedTensors::addFile(const std::filesystem::path& path)
{
    namespace ipc = boost::interprocess;
    std::string_view bytes;
    std::error_code ignored; // mapping will give the cause
    try {
        if (std::filesystem::file_size(path, ignored) > 0) {
            const ipc::file_mapping file(path.string().c_str(), ipc::read_only);
            const auto region = std::make_shared<ipc::mapped_region>(file, ipc::read_only);
            bytes = {static_cast<const char*>(region->get_address()), region->get_size()};
            m_regions.push_back(region);
        }
    } catch (const ipc::interprocess_exception& error) {
        refuse("cannot be read: {}", error.what());
    }
    for (StoredTensor& tensor : locateTensors(bytes))
        m_entries[tensor.name] = {path.string(), std::move(tensor.type), std::move(tensor.shape), tensor.bytes};
}

const MappedTensors::Entry& MappedTensors::entry(const std::string& name, const std::vector<std::uint64_t>& shape) const
{
    const auto found = m_entries.find(name);
    if (found == m_entries.end())
        refuse("{}: the tensor '{}' is missing", m_place, name);
    const Entry& tensor = found->second;
    if (tensor.shape != shape)
        refuse("{}: the tensor '{}' is {}, but config.json makes it {}", tensor.file, name,
               fmt::join(tensor.shape, " × "), fmt::join(shape, " × "));
    if (tensor.type != "F32" && tensor.type != "F16" && tensor.type != "BF16")
        refuse("{}: the tensor '{}' has the type {}; only F32, F16 and BF16 are read", tensor.file, name, tensor.type);
    return tensor;
}

MatrixSpan<const float> MappedTensors::matrix(const std::string& name, int rows, int cols)
{
    const Entry& tensor = entry(name, {static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(cols)});
    const bool aligned = reinterpret_cast<std::uintptr_t>(tensor.bytes.data()) % alignof(float) == 0;
    if (tensor.type == "F32" && (aligned || loadsFromAnyAddress))
        return {reinterpret_cast<const float*>(tensor.bytes.data()), rows, cols, cols};
    return {m_copies.emplace_back(tensorFloats(tensor.type, tensor.bytes)).data(), rows, cols, cols};
}

std::vector<float> MappedTensors::vector(const std::string& name, int size) const
{
    const Entry& tensor = entry(name, {static_cast<std::uint64_t>(size)});
    return tensorFloats(tensor.type, tensor.bytes);
}

} // namespace attnlab
