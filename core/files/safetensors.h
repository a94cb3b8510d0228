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
    std::map<std::string, FloatMatrix> matrices; ///< F16 and F32 tensors; a vector is one row
    std::map<std::string, std::string> blobs;    ///< U8 tensors
};

enum class Precision { Half, Single };

constexpr float largestHalf = 65504;

std::string encodeSafetensors(const TensorFile& file, Precision precision);
TensorFile decodeSafetensors(std::string_view bytes);

/// Where one tensor lies within the bytes of a file.
struct StoredTensor {
    std::string name;
    std::string type;
    std::vector<std::uint64_t> shape;
    std::string_view bytes;
};

/// Tensors of any type and shape, without copying them. Refuses one that is cut short, overlaps or does not fit.
std::vector<StoredTensor> locateTensors(std::string_view bytes);
/// The numbers of an F32, F16 or BF16 tensor.
std::vector<float> tensorFloats(const std::string& type, std::string_view bytes);

/// Reads the header alone. Refusals name the file.
Metadata readSafetensorsMetadata(const std::filesystem::path& path);

} // namespace attnlab
