#pragma once

#include "core/files/replace_file.h"

#include <map>

// What tells one model from another: its name, and its files. A path is a model's file, or a pretrained one's folder.

namespace attnlab {

constexpr const char* modelFileSuffix = ".safetensors";

/// Such as en-fr-dot or google-t5/t5-small, and not a path.
bool isModelName(const std::string& name);
/// A path's last part, which tells nothing of the user's folders. A name stays as it is.
std::string withoutFolders(const std::string& model);

/// Whether a path may be a model: any file, or a folder with a config.json or a model.safetensors.
bool holdsModel(const std::filesystem::path& path);

using FileStamps = std::map<std::filesystem::path, FileStamp>;
/// Of each of a model's files.
FileStamps stampsOf(const std::filesystem::path& path);

/// Of the weights: all of a file up to 16 MB, and 4,096 even samples of a larger one. Empty if there are none.
std::string checksumOf(const std::filesystem::path& path);

} // namespace attnlab
