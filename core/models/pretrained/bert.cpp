#include "core/models/pretrained/family.h"

// BERT (Devlin et al. 2019): an encoder alone, which normalizes after each residual sum. RoBERTa (Liu et al. 2019) has
// the same layers, and counts its positions from the padding token's id.

namespace attnlab {
namespace {

Network<float> bertLayers(const ModelConfig& config, TensorStore& tensors, const std::string& prefix)
{
    config.require({{"position_embedding_type", "absolute"}, {"is_decoder", false}});
    const std::string root = tensors.contains(prefix + "embeddings.word_embeddings.weight") ? prefix : "";
    const int width = config.integer("hidden_size", 1, mostUnits);
    const int hidden = config.integer("intermediate_size", 1, mostUnits);
    const int heads = headCountOf(config, "num_attention_heads", width);
    const auto norm = [&](const std::string& at) {
        return centredNorm(tensors, at + "LayerNorm", width, config.get("layer_norm_eps", 1e-12));
    };
    const auto table = [&](const char* name, const char* sizeKey) {
        return tensors.matrix(fmt::format("{}embeddings.{}_embeddings.weight", root, name),
                              config.integer(sizeKey, 1, mostUnits), width);
    };

    Stack<float> encoder{.positions = table("position", "max_position_embeddings"),
                         .segments = table("token_type", "type_vocab_size"),
                         .normFirst = false,
                         .norm = norm(root + "embeddings.")};
    readTokens(tensors, root + "embeddings.word_embeddings", config.integer("vocab_size", 1, mostUnits), width,
               encoder);
    for (int i = 0; i < config.integer("num_hidden_layers", 1, mostLayers); ++i) {
        const std::string at = fmt::format("{}encoder.layer.{}.", root, i);
        const auto square = [&](const char* name) { return tensors.linear(at + name, width, width, true); };
        encoder.layers.push_back(
            {{norm(at + "attention.output."), square("attention.self.query"), square("attention.self.key"),
              square("attention.self.value"), square("attention.output.dense")},
             {norm(at + "output."), tensors.linear(at + "intermediate.dense", width, hidden, true),
              tensors.linear(at + "output.dense", hidden, width, true), activationOf(config, "hidden_act", "gelu")}});
    }
    return {.encoder = encoder, .heads = heads, .headWidth = width / heads, .maxTokens = encoder.positions.rows};
}

/// The layers that predict a masked word, if the checkpoint has them.
void addMaskHead(const ModelConfig& config, TensorStore& tensors, const std::string& at, const std::string& dense,
                 const std::string& norm, Activation activation, Network<float>& network)
{
    if (!tensors.contains(at + dense + ".weight"))
        return;
    const int width = network.encoder.tokens.cols();
    network.transform = {tensors.linear(at + dense, width, width, true), activation,
                         centredNorm(tensors, at + norm, width, config.get("layer_norm_eps", 1e-12))};
    network.output = outputLayer(tensors, at + "decoder", network.encoder, config.get("tie_word_embeddings", true));
    network.output.bias = tensors.vector(at + (tensors.contains(at + "decoder.bias") ? "decoder.bias" : "bias"),
                                         network.output.outputs());
}

} // namespace

Network<float> bertNetwork(const ModelConfig& config, TensorStore& tensors)
{
    Network<float> network = bertLayers(config, tensors, "bert.");
    addMaskHead(config, tensors, "cls.predictions.", "transform.dense", "transform.LayerNorm",
                activationOf(config, "hidden_act", "gelu"), network);
    return network;
}

Network<float> robertaNetwork(const ModelConfig& config, TensorStore& tensors)
{
    Network<float> network = bertLayers(config, tensors, "roberta.");
    network.encoder.segments.rows = 1; // its tokenizer gives no segments
    network.encoder.padding = config.integer("pad_token_id", 0, network.maxTokens - 2, 1);
    network.maxTokens -= network.encoder.padding + 1;
    addMaskHead(config, tensors, "lm_head.", "dense", "layer_norm", Activation::Gelu, network);
    return network;
}

} // namespace attnlab
