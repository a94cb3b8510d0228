#include "core/base/limits.h"
#include "core/models/pretrained/family.h"

// T5 (Raffel et al. 2020) and Flan-T5: no biases, no scaling of scores, and positions only as a bias on the scores.

namespace attnlab {
namespace {

Stack<float> t5Stack(const ModelConfig& config, TensorStore& tensors, const Network<float>& network, Part part,
                     int layers)
{
    const int width = config.integer("d_model", 1, mostUnits);
    const int hidden = config.integer("d_ff", 1, mostUnits);
    const int inner = network.heads * network.headWidth;
    const auto linear = [&](const std::string& name, int in, int out) { return tensors.linear(name, in, out, false); };
    const auto norm = [&](const std::string& name) {
        return LayerNorm<float>{
            tensors.vector(name + "layer_norm.weight", width), {}, config.get("layer_norm_epsilon", 1e-6)};
    };
    const auto attention = [&](const std::string& at, const std::string& kind) {
        return AttentionLayer<float>{norm(at), linear(at + kind + ".q", width, inner),
                                     linear(at + kind + ".k", width, inner), linear(at + kind + ".v", width, inner),
                                     linear(at + kind + ".o", inner, width)};
    };
    const auto feedForward = [&](const std::string& at) {
        const bool gated =
            config.get("is_gated_act", config.get<std::string>("feed_forward_proj").starts_with("gated-"));
        return FeedForward<float>{
            norm(at), linear(at + (gated ? "DenseReluDense.wi_0" : "DenseReluDense.wi"), width, hidden),
            linear(at + "DenseReluDense.wo", hidden, width),
            activationOf(config, config.has("dense_act_fn") ? "dense_act_fn" : "feed_forward_proj", "relu"),
            gated ? std::optional(linear(at + "DenseReluDense.wi_1", width, hidden)) : std::nullopt};
    };

    const std::string name = partName(part);
    const int buckets = config.integer("relative_attention_num_buckets", 4, mostUnits, 32);
    const MatrixSpan<const float> biases =
        tensors.matrix(name + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight", buckets, network.heads);
    const int farthest = config.integer("relative_attention_max_distance", buckets / 2 + 1, mostUnits, 128);
    Stack<float> stack{.positionBias = PositionBias{biases, farthest, part == Part::Encoder},
                       .norm = norm(name + ".final_")};
    readTokens(tensors, "shared", config.integer("vocab_size", 1, mostUnits), width, stack);
    for (int i = 0; i < layers; ++i) {
        const auto at = [&](int sublayer) { return fmt::format("{}.block.{}.layer.{}.", name, i, sublayer); };
        if (part == Part::Encoder)
            stack.layers.push_back({attention(at(0), "SelfAttention"), feedForward(at(1))});
        else
            stack.layers.push_back(
                {attention(at(0), "SelfAttention"), feedForward(at(2)), attention(at(1), "EncDecAttention")});
    }
    return stack;
}

} // namespace

Network<float> t5Network(const ModelConfig& config, TensorStore& tensors)
{
    Network<float> network{.heads = config.integer("num_heads", 1, limits::heads),
                           .headWidth = config.integer("d_kv", 1, limits::dimensions),
                           .scalesScores = false,
                           .maxTokens = config.integer("n_positions", 1, mostUnits, 512)};
    const int layers = config.integer("num_layers", 1, mostLayers);
    config.require({{"head_dim", network.headWidth},
                    {"num_attention_heads", network.heads},
                    {"num_hidden_layers", layers}}); // aliases
    network.encoder = t5Stack(config, tensors, network, Part::Encoder, layers);
    network.decoder =
        t5Stack(config, tensors, network, Part::Decoder, config.integer("num_decoder_layers", 1, mostLayers, layers));

    const MatrixSpan<const float> tokens = network.decoder.tokens.value;
    const bool tied = config.get("tie_word_embeddings", true);
    network.output = outputLayer(tensors, "lm_head", network.decoder, tied);
    if (config.get("scale_decoder_outputs", tied))
        network.outputScale = 1 / std::sqrt(static_cast<float>(tokens.cols));
    network.startToken = config.integer("decoder_start_token_id", 0, tokens.rows - 1, 0);
    return network;
}

} // namespace attnlab
