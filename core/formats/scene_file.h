#pragma once

#include "core/scene/scene.h"

#include <filesystem>

namespace attnlab {

constexpr int sceneFormatVersion = 1;

/// A whole, checked scene, or an Error that names the place and the cause.
Scene parseScene(std::string_view json);
/// The same from a file, which the Error names.
Scene readScene(const std::filesystem::path& path);
/// Makes the path of a scene's model absolute, if the model or a true copy of it lies beside the scene's file.
void findModelBeside(const std::filesystem::path& file, Scene& scene);
/// Whether a model's absolute path is within the file's folder.
bool liesBeside(const std::filesystem::path& file, const std::filesystem::path& model);
/// For saving: makes such a path relative, so that the folder can be moved.
void nameModelBeside(const std::filesystem::path& file, Scene& scene);

/// The text of a scene file. parseScene gives the same scene back, or else this refuses it as too large.
std::string sceneText(const Scene& scene);

} // namespace attnlab
