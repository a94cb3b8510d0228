#pragma once

#include "core/formats/json_node.h"
#include "core/formats/weight_file.h"

namespace attnlab {

/// Nested lists, an object with weights and tokens, BertViz's data, or what `attnlab run --json` prints.
WeightFile parseJsonWeights(std::string_view text);

/// The "parts" of an imported scene.
ImportedWeights readSceneParts(const JsonNode& parts, OwnKeys& own);
Json scenePartsJson(const ImportedWeights& weights, const OwnKeys& own);

} // namespace attnlab
