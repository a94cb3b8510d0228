#pragma once

#include "core/models/pretrained/model_config.h"
#include "core/models/pretrained/tensor_store.h"
#include "core/models/pretrained/tokenizer.h"
#include "core/models/transformer/network.h"

namespace attnlab {

/// One architecture. Each is a file in this folder and a line in families().
struct Family {
    std::string modelType; ///< as in config.json
    std::string title;
    std::string summary;
    bool writes = false;
    Network<float> (*network)(const ModelConfig&, TensorStore&) = nullptr;
    Work<std::unique_ptr<Tokenizer>> (*tokenizer)(const std::filesystem::path& folder) = nullptr;
    bool crosses = false; ///< it has an encoder and a decoder
};

Family t5Family();
Family gpt2Family();
Family bertFamily();

/// Refuses any other architecture, naming it and those that are supported.
const Family& familyOf(const ModelConfig& config);

/// Bounds on the sizes in config.json, far above those of any model that fits in memory.
constexpr int mostUnits = 1 << 20;
constexpr int mostLayers = 256;

/// The activation that the entry `key` names. Refuses an unknown one.
Activation activationOf(const ModelConfig& config, const std::string& key, const std::string& fallback);
/// The number of heads under `key`. Refuses one that does not divide the width.
int headCountOf(const ModelConfig& config, const std::string& key, int width);

} // namespace attnlab
