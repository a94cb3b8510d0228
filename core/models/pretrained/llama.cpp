#include "core/base/limits.h"
#include "core/models/pretrained/family.h"

#include <nlohmann/json.hpp>

// Llama (Touvron et al. 2023): a decoder with RMS norms, rotary positions, grouped queries and a gated feed-forward
// layer. Mistral adds a sliding window, Qwen2 biases on q, k and v, and Qwen3 a norm on each head's q and k.

namespace attnlab {
namespace {

constexpr int longestContext = 1 << 30;

Rotary llamaRotary(const ModelConfig& config)
{
    // The older table takes the place of the newer one, whole.
    const ModelConfig rope = config.section(config.has("rope_scaling") ? "rope_scaling" : "rope_parameters");
    config.require({{"partial_rotary_factor", 1}});
    rope.require({{"partial_rotary_factor", 1}, {"full_attention"}});
    const char* kindKey = rope.has("rope_type") ? "rope_type" : "type";
    const auto kind = rope.get<std::string>(kindKey, "default");
    if (kind != "default" && kind != "llama3")
        rope.unsupported(kindKey, "default, llama3");
    const double base = rope.get("rope_theta", config.get("rope_theta", 10000.0));
    if (base < 1)
        refuse("{path}: 'rope_theta' is {base}, but must be at least 1", config.path(), base);
    if (kind == "default")
        return {base};
    const SlowedPairs slowed{rope.get("factor", 0.0), rope.get("low_freq_factor", 0.0),
                             rope.get("high_freq_factor", 0.0),
                             1.0 * rope.integer("original_max_position_embeddings", 1, longestContext)};
    if (slowed.factor < 1 || slowed.low <= 0 || slowed.high <= slowed.low)
        refuse("{path}: llama3’s rotary positions need a 'factor' of at least 1, and a 'high_freq_factor' above a "
               "'low_freq_factor' above 0",
               config.path());
    return {.base = base, .slowed = slowed};
}

/// 0 if a layer has none that any text can fill.
int windowOf(const ModelConfig& config, int layer)
{
    const auto family = config.get<std::string>("model_type");
    const bool qwen = family.starts_with("qwen");
    const nlohmann::json& json = config.json();
    if (family == "llama" || (qwen && !config.get("use_sliding_window", false)) ||
        (json.contains("sliding_window") && !config.has("sliding_window")))
        return 0;
    if (qwen && config.has("layer_types")) {
        const nlohmann::json& types = json.at("layer_types");
        if (!types.is_array() || layer >= sizeOf(types) ||
            (types[layer] != "full_attention" && types[layer] != "sliding_attention"))
            config.unsupported("layer_types", "full_attention, sliding_attention");
        if (types[layer] == "full_attention")
            return 0;
    } else if (qwen && layer < config.integer("max_window_layers", 0, mostUnits, 28)) {
        return 0;
    }
    const int window = config.integer("sliding_window", 1, longestContext, 4096);
    return window < limits::words ? window : 0;
}

} // namespace

Network<float> llamaNetwork(const ModelConfig& config, TensorStore& tensors)
{
    const auto family = config.get<std::string>("model_type");
    const std::string root = tensors.contains("model.embed_tokens.weight") ? "model." : "";
    const int width = config.integer("hidden_size", 1, mostUnits);
    const int hidden = config.integer("intermediate_size", 1, mostUnits);
    const int heads = headCountOf(config, "num_attention_heads", width);
    Network<float> network{
        .heads = heads,
        .headWidth = config.integer("head_dim", 2, limits::dimensions, family == "qwen3" ? 128 : width / heads),
        .keyHeads = config.integer("num_key_value_heads", 1, heads, heads),
        .maxTokens = config.integer("max_position_embeddings", 1, longestContext, 2048),
        .rotary = llamaRotary(config)};
    if (heads % network.keyHeads != 0)
        config.unsupported("num_key_value_heads", say("a number that divides the heads, {heads}", heads));
    if (network.headWidth % 2 != 0)
        config.unsupported("head_dim", say("an even dimension for each head"));
    const auto norm = [&](const std::string& name, int size = 0) {
        return LayerNorm<float>{
            tensors.vector(name + ".weight", size > 0 ? size : width), {}, config.get("rms_norm_eps", 1e-6)};
    };
    network.decoder.norm = norm(root + "norm");
    readTokens(tensors, root + "embed_tokens", config.integer("vocab_size", 1, mostUnits), width, network.decoder);
    const int queries = heads * network.headWidth;
    const int keys = network.keyHeads * network.headWidth;
    for (int i = 0; i < config.integer("num_hidden_layers", 1, mostLayers); ++i) {
        const std::string at = fmt::format("{}layers.{}.", root, i);
        const auto attention = [&](const char* name, int in, int out) {
            const bool biased =
                family == "qwen2" ? *name != 'o' : family != "mistral" && config.get("attention_bias", false);
            return tensors.linear(at + "self_attn." + name, in, out, biased);
        };
        const auto feed = [&](const char* name, int in, int out) {
            return tensors.linear(at + "mlp." + name, in, out, family == "llama" && config.get("mlp_bias", false));
        };
        network.decoder.layers.push_back(
            {{norm(at + "input_layernorm"), attention("q_proj", width, queries), attention("k_proj", width, keys),
              attention("v_proj", width, keys), attention("o_proj", queries, width)},
             {norm(at + "post_attention_layernorm"), feed("gate_proj", width, hidden), feed("down_proj", hidden, width),
              activationOf(config, "hidden_act", "silu"), feed("up_proj", width, hidden)}});
        AttentionLayer<float>& self = network.decoder.layers.back().self;
        self.window = windowOf(config, i);
        if (family == "qwen3")
            std::tie(self.queryNorm, self.keyNorm) = std::pair(norm(at + "self_attn.q_norm", network.headWidth),
                                                               norm(at + "self_attn.k_norm", network.headWidth));
    }
    network.output = outputLayer(tensors, "lm_head", network.decoder, config.get("tie_word_embeddings", false));
    return network;
}

} // namespace attnlab
