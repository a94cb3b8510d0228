#pragma once

#include "core/files/model_config.h"
#include "core/models/pretrained/tensor_store.h"
#include "core/models/transformer/network.h"
#include "core/text/tokenizers/tokenizer.h"

namespace attnlab {

/// One architecture: a line in families(), and a function in this folder that says which tensor is which part.
struct Family {
    std::string modelType; ///< as in config.json
    std::string title;
    Phrase summary;
    bool writes = false;
    Network<float> (*network)(const ModelConfig&, TensorStore&) = nullptr;
    /// Null for a model that reads pictures.
    Work<std::unique_ptr<Tokenizer>> (*tokenizer)(const std::filesystem::path& folder) = nullptr;
    bool crosses = false; ///< it has an encoder and a decoder
    bool slides = false;  ///< it follows the settings of a sliding window
};

Network<float> t5Network(const ModelConfig& config, TensorStore& tensors);
Network<float> gpt2Network(const ModelConfig& config, TensorStore& tensors);
Network<float> llamaNetwork(const ModelConfig& config, TensorStore& tensors);
Network<float> bertNetwork(const ModelConfig& config, TensorStore& tensors);
Network<float> robertaNetwork(const ModelConfig& config, TensorStore& tensors);
Network<float> distilBertNetwork(const ModelConfig& config, TensorStore& tensors);
Network<float> vitNetwork(const ModelConfig& config, TensorStore& tensors);

/// Refuses any other architecture, naming it and those that are supported.
const Family& familyOf(const ModelConfig& config);
/// Refuses what transformers would apply to a model of any family, and no family here does.
void requirePlainModel(const std::filesystem::path& folder, const ModelConfig& config);
/// Sets the start and stop tokens from generation_config.json or, without that file, from `config`. Returns the reason
/// if the model cannot write as that file demands.
std::string readGeneration(const std::filesystem::path& folder, const ModelConfig& config, Network<float>& network);

/// Bounds on the sizes in config.json, far above those of any model that fits in memory.
constexpr int mostUnits = 1 << 20;
constexpr int mostLayers = 256;

/// The activation that the entry `key` names. Refuses an unknown one.
Activation activationOf(const ModelConfig& config, const std::string& key, const std::string& fallback);
/// The number of heads under `key`. Refuses one that does not divide the width.
int headCountOf(const ModelConfig& config, const std::string& key, int width);
/// NAME.weight and NAME.bias, or gamma and beta as in BERT's first release.
LayerNorm<float> centredNorm(TensorStore& tensors, const std::string& name, int width, double epsilon);
/// Gives a stack the table NAME.weight.
void readTokens(TensorStore& tensors, const std::string& name, int vocabulary, int width, Stack<float>& stack);
/// NAME.weight if the checkpoint has it or is not `tied`; otherwise the stack's table of tokens.
Affine<float> outputLayer(TensorStore& tensors, const std::string& name, const Stack<float>& stack, bool tied);

} // namespace attnlab
