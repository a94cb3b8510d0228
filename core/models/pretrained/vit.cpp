#include "core/models/pretrained/family.h"
#include "core/models/pretrained/picture_reader.h"

// The vision transformer (Dosovitskiy et al. 2021): an encoder whose words are a class token and a picture's patches.

namespace attnlab {

Network<float> vitNetwork(const ModelConfig& config, TensorStore& tensors)
{
    const std::string root = tensors.contains("vit.embeddings.cls_token") ? "vit." : "";
    const int width = config.integer("hidden_size", 1, mostUnits);
    const int hidden = config.integer("intermediate_size", 1, mostUnits);
    const int heads = headCountOf(config, "num_attention_heads", width);
    config.require({{"head_dim", width / heads}});
    const PatchGrid grid = patchGridOf(config);
    const auto norm = [&](const std::string& name) {
        return centredNorm(tensors, name, width, config.get("layer_norm_eps", 1e-12));
    };

    Network<float> network{.heads = heads, .headWidth = width / heads, .maxTokens = 1 + grid.count()};
    const std::string embeddings = root + "embeddings.";
    const std::string projection = embeddings + "patch_embeddings.projection.";
    network.encoder = {.tokens = {tensors.flattened(embeddings + "cls_token", {1, 1, width}, width)},
                       .positions =
                           tensors.flattened(embeddings + "position_embeddings", {1, network.maxTokens, width}, width),
                       .norm = norm(root + "layernorm")};
    network.encoder.patches =
        Affine<float>{.weights = tensors.flattened(projection + "weight", {width, 3, grid.side, grid.side},
                                                   3 * grid.side * grid.side),
                      .bias = tensors.vector(projection + "bias", width),
                      .outByIn = true,
                      .threaded = true};
    for (int i = 0; i < config.integer("num_hidden_layers", 1, mostLayers); ++i) {
        const std::string at = fmt::format("{}encoder.layer.{}.", root, i);
        const auto projected = [&](const char* name) {
            return tensors.linear(at + "attention.attention." + name, width, width, config.get("qkv_bias", true));
        };
        network.encoder.layers.push_back(
            {{norm(at + "layernorm_before"), projected("query"), projected("key"), projected("value"),
              tensors.linear(at + "attention.output.dense", width, width, true)},
             {norm(at + "layernorm_after"), tensors.linear(at + "intermediate.dense", width, hidden, true),
              tensors.linear(at + "output.dense", hidden, width, true), activationOf(config, "hidden_act", "gelu")}});
    }
    if (tensors.contains("classifier.weight")) {
        config.require({{"problem_type", "single_label_classification"}});
        const ModelConfig names = config.section("id2label");
        const int unnamed = config.has("id2label") ? 0 : config.integer("num_labels", 1, mostUnits, 2);
        for (int id = 0; names.has(std::to_string(id)) || id < unnamed; ++id)
            network.labels.push_back(names.get(std::to_string(id), fmt::format("LABEL_{}", id)));
        network.output = tensors.linear("classifier", width, sizeOf(network.labels), true);
    }
    return network;
}

} // namespace attnlab
