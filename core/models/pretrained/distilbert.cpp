#include "core/models/pretrained/family.h"

// DistilBERT (Sanh et al. 2019): BERT's layers under other names, without segments.

namespace attnlab {

Network<float> distilBertNetwork(const ModelConfig& config, TensorStore& tensors)
{
    const std::string root = tensors.contains("distilbert.embeddings.word_embeddings.weight") ? "distilbert." : "";
    const int width = config.integer("dim", 1, mostUnits);
    const int hidden = config.integer("hidden_dim", 1, mostUnits);
    const int heads = headCountOf(config, "n_heads", width);
    const int layers = config.integer("n_layers", 1, mostLayers);
    config.require({{"hidden_size", width}, {"num_attention_heads", heads}, {"num_hidden_layers", layers}}); // aliases
    const Activation activation = activationOf(config, "activation", "gelu");
    const auto norm = [&](const std::string& name) { return centredNorm(tensors, name, width, 1e-12); };
    const auto square = [&](const std::string& name) { return tensors.linear(name, width, width, true); };

    Network<float> network{.heads = heads,
                           .headWidth = width / heads,
                           .maxTokens = config.integer("max_position_embeddings", 1, mostUnits)};
    // Sinusoidal positions are stored like learned ones.
    network.encoder = {.positions =
                           tensors.matrix(root + "embeddings.position_embeddings.weight", network.maxTokens, width),
                       .normFirst = false,
                       .norm = norm(root + "embeddings.LayerNorm")};
    readTokens(tensors, root + "embeddings.word_embeddings", config.integer("vocab_size", 1, mostUnits), width,
               network.encoder);
    for (int i = 0; i < layers; ++i) {
        const std::string at = fmt::format("{}transformer.layer.{}.", root, i);
        network.encoder.layers.push_back(
            {{norm(at + "sa_layer_norm"), square(at + "attention.q_lin"), square(at + "attention.k_lin"),
              square(at + "attention.v_lin"), square(at + "attention.out_lin")},
             {norm(at + "output_layer_norm"), tensors.linear(at + "ffn.lin1", width, hidden, true),
              tensors.linear(at + "ffn.lin2", hidden, width, true), activation}});
    }
    if (tensors.contains("vocab_transform.weight")) {
        network.transform = {square("vocab_transform"), activation, norm("vocab_layer_norm")};
        network.output =
            outputLayer(tensors, "vocab_projector", network.encoder, config.get("tie_word_embeddings", true));
        network.output.bias = tensors.vector("vocab_projector.bias", network.output.outputs());
    }
    return network;
}

} // namespace attnlab
