#include "core/models/pretrained/family.h"

// BERT (Devlin et al. 2019): an encoder alone, which normalizes after each residual sum.

namespace attnlab {
namespace {

Network<float> bertNetwork(const ModelConfig& config, TensorStore& tensors)
{
    if (config.get<std::string>("position_embedding_type", "absolute") != "absolute")
        config.unsupported("position_embedding_type", "absolute");
    if (config.get("is_decoder", false))
        config.unsupported("is_decoder", "false");
    const std::string root = tensors.contains("bert.embeddings.word_embeddings.weight") ? "bert." : "";
    const int width = config.integer("hidden_size", 1, mostUnits);
    const int hidden = config.integer("intermediate_size", 1, mostUnits);
    const int heads = headCountOf(config, "num_attention_heads", width);
    const auto linear = [&](const std::string& name, int in, int out) {
        return linearLayer(tensors.matrix(name + ".weight", out, in), tensors.vector(name + ".bias", out));
    };
    const auto norm = [&](const std::string& at) {
        const bool greek = tensors.contains(at + "LayerNorm.gamma"); // as in the first release
        return LayerNorm<float>{tensors.vector(at + (greek ? "LayerNorm.gamma" : "LayerNorm.weight"), width),
                                tensors.vector(at + (greek ? "LayerNorm.beta" : "LayerNorm.bias"), width),
                                config.get("layer_norm_eps", 1e-12)};
    };
    const auto table = [&](const char* name, const char* sizeKey) {
        return tensors.matrix(fmt::format("{}embeddings.{}_embeddings.weight", root, name),
                              config.integer(sizeKey, 1, mostUnits), width);
    };

    Stack<float> encoder{.tokens = {table("word", "vocab_size")},
                         .positions = table("position", "max_position_embeddings"),
                         .segments = table("token_type", "type_vocab_size"),
                         .normFirst = false,
                         .norm = norm(root + "embeddings.")};
    for (int i = 0; i < config.integer("num_hidden_layers", 1, mostLayers); ++i) {
        const std::string at = fmt::format("{}encoder.layer.{}.", root, i);
        const auto square = [&](const char* name) { return linear(at + name, width, width); };
        encoder.layers.push_back(
            {{norm(at + "attention.output."), square("attention.self.query"), square("attention.self.key"),
              square("attention.self.value"), square("attention.output.dense")},
             {norm(at + "output."), linear(at + "intermediate.dense", width, hidden),
              linear(at + "output.dense", hidden, width), activationOf(config, "hidden_act", "gelu")}});
    }
    return {.encoder = encoder, .heads = heads, .headWidth = width / heads, .maxTokens = encoder.positions.rows};
}

} // namespace

Family bertFamily()
{
    return {"bert", "BERT", "encoder that reads in both directions", false, bertNetwork, wordPieceTokenizer};
}

} // namespace attnlab
