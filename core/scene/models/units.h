#pragma once

#include "core/scene/scene_model.h"

// The scene models, and the pieces that several of them share.

namespace attnlab {

const SceneModel& vectorsModel();
const SceneModel& decoderModel();
const SceneModel& selfAttentionModel();
const SceneModel& poolingModel();
const SceneModel& trainedModel();
const SceneModel& importedModel();

/// The tables `keys` and, optionally, `values`.
std::vector<InputSpec> keyAndValueInputs(const std::string& keyDescription);
/// The values, or the keys if the scene has none.
const Matrix& valuesOf(const Scene& scene);
/// Puts the scene's keys and values on a sheet.
void addKeysAndValues(Sheet& sheet, const Scene& scene, const std::string& keySymbol);
/// Refuses numbers that overflowed, naming them.
void checkFinite(const Matrix& numbers, const std::string& what);

} // namespace attnlab
