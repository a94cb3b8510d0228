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

/// Reads the header alone. Refusals name the file.
Metadata readSafetensorsMetadata(const std::filesystem::path& path);

} // namespace attnlab
