#pragma once

#include "core/base/matrix.h"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace attnlab {

using Metadata = std::map<std::string, std::string>;

/// The contents of a safetensors file.
struct TensorFile {
    Metadata metadata;
    std::map<std::string, FloatMatrix> matrices; ///< F32, F16 and BF16 tensors; a vector is one row
    std::map<std::string, std::string> blobs;    ///< U8 tensors
};

enum class Precision { Half, Single };

constexpr float largestHalf = 65504;

std::string encodeSafetensors(const TensorFile& file, Precision precision);
TensorFile decodeSafetensors(std::string_view bytes);

struct StoredTensor {
    std::string type;
    std::vector<std::uint64_t> shape;
    std::uint64_t begin = 0; ///< in bytes from the start of the file
    std::uint64_t end = 0;

    bool holdsFloats() const { return type == "F32" || type == "F16" || type == "BF16"; }
};

struct TensorHeader {
    Metadata metadata;
    std::map<std::string, StoredTensor> tensors; ///< of any type and shape
};

/// Refuses a tensor that is cut short, overlaps another or does not fit its shape. Refusals name the file.
TensorHeader readTensorHeader(const std::filesystem::path& path);
TensorHeader tensorHeaderOf(std::string_view bytes);
/// Fills `into` from bytes of the type F32, F16 or BF16, which may lie at any address.
void decodeFloats(const std::string& type, std::string_view bytes, std::span<float> into);

} // namespace attnlab
