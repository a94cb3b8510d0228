#include "core/files/safetensors.h"

#include "core/base/error.h"

#include <Eigen/Core>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>
#include <fstream>
#include <numeric>

// The layout: the header's length in 8 bytes, the header in JSON, then the tensors' bytes.

namespace attnlab {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr std::size_t tensorPrefixBytes = sizeof(std::uint64_t);
constexpr const char* tensorMetadataKey = "__metadata__";

std::size_t tensorHeaderLength(std::string_view start, std::uintmax_t fileBytes)
{
    if (start.size() <= tensorPrefixBytes || start[tensorPrefixBytes] != '{')
        refuse("is not a safetensors file");
    std::uint64_t length = 0;
    std::memcpy(&length, start.data(), tensorPrefixBytes);
    if (length > fileBytes - tensorPrefixBytes)
        refuse("is cut short: its header should be {} bytes long, but the whole file has {}", length, fileBytes);
    return length;
}

nlohmann::json parseTensorHeader(std::string_view text)
{
    const auto refuseNesting = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        if (depth > 3)
            refuse("is damaged: its header is nested too deeply");
        return true;
    };
    nlohmann::json header = nlohmann::json::parse(text, refuseNesting, false);
    if (!header.is_object())
        refuse("is damaged: its header is not valid JSON");
    return header;
}

Metadata metadataOfHeader(const nlohmann::json& header)
{
    try {
        return header.value(tensorMetadataKey, Metadata{});
    } catch (const nlohmann::json::exception&) {
        refuse("is damaged: its metadata is not a table of texts");
    }
}

template <class Stored>
FloatMatrix decodeTensorNumbers(std::string_view bytes, int rows, int cols)
{
    FloatMatrix matrix(rows, cols);
    const char* from = bytes.data();
    for (float& value : matrix.values()) {
        Stored stored{};
        std::memcpy(static_cast<void*>(&stored), from, sizeof stored);
        value = static_cast<float>(stored);
        from += sizeof stored;
    }
    return matrix;
}

template <class Stored>
std::string encodeTensorNumbers(const FloatMatrix& matrix)
{
    const std::vector<Stored> stored(matrix.values().begin(), matrix.values().end());
    return {reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(Stored)};
}

void decodeTensor(const std::string& name, const nlohmann::json& entry, std::string_view data, TensorFile& file)
{
    const auto type = entry.at("dtype").get<std::string>();
    const auto shape = entry.at("shape").get<std::vector<int>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
    if (type != "F16" && type != "F32" && type != "U8")
        refuse("tensor '{}' has the type {}; only F16, F32 and U8 are read", name, type);
    if (shape.empty() || shape.size() > 2)
        refuse("tensor '{}' has {} dimensions; only vectors and matrices are read", name, shape.size());
    if (begin > end || end > data.size())
        refuse("is cut short: tensor '{}' ends at byte {} of {}", name, end, data.size());

    const std::string_view bytes = data.substr(begin, end - begin);
    const int rows = shape.size() == 2 ? shape.front() : 1;
    const int cols = shape.back();
    const std::uint64_t itemBytes = type == "F32" ? 4 : type == "F16" ? 2 : 1;
    if (rows < 0 || cols < 0 || itemBytes * rows * cols != bytes.size())
        refuse("is damaged: tensor '{}' has {} bytes, which does not fit {} × {} of {}", name, bytes.size(), rows, cols,
               type);
    if (type == "U8")
        file.blobs[name] = bytes;
    else
        file.matrices[name] = type == "F16" ? decodeTensorNumbers<Eigen::half>(bytes, rows, cols)
                                            : decodeTensorNumbers<float>(bytes, rows, cols);
}

StoredTensor locateTensor(const std::string& name, const nlohmann::json& entry, std::string_view data)
{
    static const std::map<std::string, int> itemBytes{{"F64", 8}, {"I64", 8},  {"F32", 4}, {"I32", 4},
                                                      {"F16", 2}, {"BF16", 2}, {"U8", 1},  {"BOOL", 1}};
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
    if (begin > end || end > data.size())
        refuse("is cut short: tensor '{}' ends at byte {} of {}", name, end, data.size());
    StoredTensor tensor{name, entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<std::uint64_t>>(),
                        data.substr(begin, end - begin)};
    // In double, which is exact for the size of any real file and does not wrap around.
    const double items = std::accumulate(tensor.shape.begin(), tensor.shape.end(), 1.0, std::multiplies<>());
    if (itemBytes.contains(tensor.type) && items * itemBytes.at(tensor.type) != static_cast<double>(end - begin))
        refuse("is damaged: tensor '{}' has {} bytes, which does not fit {} of {}", name, end - begin,
               fmt::join(tensor.shape, " × "), tensor.type);
    return tensor;
}

template <class Stored>
std::vector<float> floatsOfBytes(std::string_view bytes)
{
    std::vector<Stored> stored(bytes.size() / sizeof(Stored));
    std::copy_n(bytes.data(), stored.size() * sizeof(Stored), reinterpret_cast<char*>(stored.data()));
    return {stored.begin(), stored.end()};
}

} // namespace

std::string encodeSafetensors(const TensorFile& file, Precision precision)
{
    nlohmann::json header{{tensorMetadataKey, file.metadata}};
    std::string data;
    const auto add = [&](const std::string& name, const char* type, const std::vector<int>& shape,
                         const std::string& bytes) {
        header[name] = {{"dtype", type}, {"shape", shape}, {"data_offsets", {data.size(), data.size() + bytes.size()}}};
        data += bytes;
    };
    for (const auto& [name, matrix] : file.matrices) {
        if (precision == Precision::Half)
            add(name, "F16", {matrix.rows(), matrix.cols()}, encodeTensorNumbers<Eigen::half>(matrix));
        else
            add(name, "F32", {matrix.rows(), matrix.cols()}, encodeTensorNumbers<float>(matrix));
    }
    for (const auto& [name, bytes] : file.blobs)
        add(name, "U8", {sizeOf(bytes)}, bytes);

    std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text.resize((text.size() + 7) / 8 * 8, ' '); // aligns the data for readers that map the file
    const std::uint64_t length = text.size();
    return std::string(reinterpret_cast<const char*>(&length), tensorPrefixBytes) + text + data;
}

TensorFile decodeSafetensors(std::string_view bytes)
{
    const std::size_t length = tensorHeaderLength(bytes, bytes.size());
    const nlohmann::json header = parseTensorHeader(bytes.substr(tensorPrefixBytes, length));
    TensorFile file{.metadata = metadataOfHeader(header)};
    for (const auto& item : header.items()) {
        try {
            if (item.key() != tensorMetadataKey)
                decodeTensor(item.key(), item.value(), bytes.substr(tensorPrefixBytes + length), file);
        } catch (const nlohmann::json::exception&) {
            refuse("is damaged: tensor '{}' lacks a proper dtype, shape or data_offsets", item.key());
        }
    }
    return file;
}

std::vector<StoredTensor> locateTensors(std::string_view bytes)
{
    const std::size_t length = tensorHeaderLength(bytes, bytes.size());
    const nlohmann::json header = parseTensorHeader(bytes.substr(tensorPrefixBytes, length));
    std::vector<StoredTensor> tensors;
    for (const auto& item : header.items()) {
        try {
            if (item.key() != tensorMetadataKey)
                tensors.push_back(locateTensor(item.key(), item.value(), bytes.substr(tensorPrefixBytes + length)));
        } catch (const nlohmann::json::exception&) {
            refuse("is damaged: tensor '{}' lacks a proper dtype, shape or data_offsets", item.key());
        }
    }
    std::sort(tensors.begin(), tensors.end(), [](const StoredTensor& a, const StoredTensor& b) {
        return std::pair(a.bytes.data(), a.bytes.size()) < std::pair(b.bytes.data(), b.bytes.size());
    });
    for (std::size_t i = 1; i < tensors.size(); ++i)
        if (tensors[i - 1].bytes.data() + tensors[i - 1].bytes.size() > tensors[i].bytes.data())
            refuse("is damaged: tensors '{}' and '{}' overlap", tensors[i - 1].name, tensors[i].name);
    return tensors;
}

std::vector<float> tensorFloats(const std::string& type, std::string_view bytes)
{
    return type == "F16"    ? floatsOfBytes<Eigen::half>(bytes)
           : type == "BF16" ? floatsOfBytes<Eigen::bfloat16>(bytes)
                            : floatsOfBytes<float>(bytes);
}

Metadata readSafetensorsMetadata(const std::filesystem::path& path)
{
    return within(path.string(), [&] {
        std::error_code failure;
        const std::uintmax_t fileBytes = std::filesystem::file_size(path, failure);
        std::ifstream stream(path, std::ios::binary);
        if (failure || !stream)
            refuse("cannot be read: {}", failure ? failure.message() : std::generic_category().message(errno));
        std::string text(tensorPrefixBytes + 1, '\0');
        stream.read(text.data(), std::ssize(text));
        text.resize(tensorHeaderLength(text, fileBytes));
        stream.seekg(tensorPrefixBytes).read(text.data(), std::ssize(text));
        return metadataOfHeader(parseTensorHeader(text));
    });
}

} // namespace attnlab
