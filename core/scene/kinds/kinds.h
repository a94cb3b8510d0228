#pragma once

#include "core/scene/scene_model.h"
#include "core/trace/attended_site.h"
#include "core/trace/sheets/given_inputs.h"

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
GivenInputs givenInputs(const std::shared_ptr<const Scene>& scene);
/// These queries with the scene's keys, and its values or else the keys again.
AttentionInputs againstGivenKeys(const GivenInputs& given, Matrix queries);

/// Refuses numbers that overflowed, naming them.
void checkFinite(const Matrix& numbers, const std::string& what);

} // namespace attnlab
