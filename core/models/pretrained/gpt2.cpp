#include "core/models/pretrained/family.h"

// GPT-2 (Radford et al. 2019): a decoder alone. Its matrices are stored in × out, with q, k and v side by side.

namespace attnlab {

Network<float> gpt2Network(const ModelConfig& config, TensorStore& tensors)
{
    config.require({{"scale_attn_by_inverse_layer_idx", false}});
    const std::string root = tensors.contains("transformer.wte.weight") ? "transformer." : "";
    const int width = config.integer("n_embd", 1, mostUnits);
    const int hidden = config.integer("n_inner", 1, 4 * mostUnits, 4 * width);
    const int vocabulary = config.integer("vocab_size", 1, mostUnits);
    const int heads = headCountOf(config, "n_head", width);
    const int layers = config.integer("n_layer", 1, mostLayers);
    config.require({{"hidden_size", width}, {"num_attention_heads", heads}, {"num_hidden_layers", layers}}); // aliases
    const auto linear = [&](const std::string& name, int in, int out) {
        return Affine<float>{.weights = tensors.matrix(name + ".weight", in, out),
                             .bias = tensors.vector(name + ".bias", out),
                             .threaded = true};
    };
    const auto norm = [&](const std::string& name) {
        return centredNorm(tensors, name, width, config.get("layer_norm_epsilon", 1e-5));
    };

    Network<float> network{.heads = heads,
                           .headWidth = width / heads,
                           .scalesScores = config.get("scale_attn_weights", true),
                           .maxTokens = config.integer("n_positions", 1, mostUnits)};
    network.decoder = {.positions = tensors.matrix(root + "wpe.weight", network.maxTokens, width),
                       .norm = norm(root + "ln_f")};
    readTokens(tensors, root + "wte", vocabulary, width, network.decoder);
    for (int i = 0; i < layers; ++i) {
        const std::string at = fmt::format("{}h.{}.", root, i);
        const Affine<float> qkv = linear(at + "attn.c_attn", width, 3 * width);
        network.decoder.layers.push_back(
            {{norm(at + "ln_1"), qkv.slice(0, width), qkv.slice(width, width), qkv.slice(2 * width, width),
              linear(at + "attn.c_proj", width, width), qkv},
             {norm(at + "ln_2"), linear(at + "mlp.c_fc", width, hidden), linear(at + "mlp.c_proj", hidden, width),
              activationOf(config, "activation_function", "gelu_new")}});
    }
    network.output = outputLayer(tensors, "lm_head", network.decoder, config.get("tie_word_embeddings", true));
    return network;
}

} // namespace attnlab
