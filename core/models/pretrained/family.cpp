#include "core/models/pretrained/family.h"

#include "core/base/limits.h"
#include "core/base/lists.h"

namespace attnlab {
namespace {

const std::vector<Family>& families()
{
    constexpr Phrase decoder = phrase("decoder that continues the text");
    constexpr Phrase encoder = phrase("encoder that reads in both directions");
    static const std::vector<Family> all{
        {"t5", "T5", phrase("encoder and decoder"), true, t5Network, sentencePieceTokenizer, true},
        {"gpt2", "GPT-2", decoder, true, gpt2Network, bytePairTokenizer},
        {"llama", "Llama", decoder, true, llamaNetwork, bytePairTokenizer},
        {"mistral", "Mistral", decoder, true, llamaNetwork, bytePairTokenizer, false, true},
        {"qwen2", "Qwen2", decoder, true, llamaNetwork, qwenTokenizer, false, true},
        {"qwen3", "Qwen3", decoder, true, llamaNetwork, qwenTokenizer, false, true},
        {"bert", "BERT", encoder, false, bertNetwork, wordPieceTokenizer},
        {"distilbert", "DistilBERT", encoder, false, distilBertNetwork, wordPieceTokenizer},
        {"roberta", "RoBERTa", encoder, false, robertaNetwork, robertaTokenizer},
        {"vit", "ViT", phrase("encoder that reads a picture"), false, vitNetwork}};
    return all;
}

} // namespace

const Family& familyOf(const ModelConfig& config)
{
    std::vector<std::string> supported;
    for (const Family& family : families()) {
        if (family.modelType == config.get<std::string>("model_type"))
            return family;
        supported.push_back(fmt::format("{} ({})", family.title, family.modelType));
    }
    config.unsupported("model_type", listed(supported));
}

void requirePlainModel(const std::filesystem::path& folder, const ModelConfig& config)
{
    const Family& family = familyOf(config);
    config.require({{"quantization_config"},
                    {"pruned_heads"},
                    {"per_layer_config"},
                    {"kv_sharing_modes"},
                    {"transformers_weights", "model.safetensors"},
                    {"is_encoder_decoder", family.crosses},
                    family.crosses ? FixedSetting{"is_causal"} : FixedSetting{"is_causal", family.writes}});
    if (!family.slides)
        config.require({{"layer_types", "full_attention"}});
    for (const std::string key : {"sliding_window", "attention_chunk_size"})
        if ((!family.slides || key != "sliding_window") && config.get<double>(key, limits::words) < limits::words)
            config.unsupported(key, say("none, or one that holds the longest text, {tokens} tokens", limits::words));
    if (std::error_code ignored; std::filesystem::exists(folder / "adapter_config.json", ignored))
        refuse("{folder}: adapter_config.json is not supported; merge the adapter into the weights", folder.string());
}

Activation activationOf(const ModelConfig& config, const std::string& key, const std::string& fallback)
{
    static const std::map<std::string, Activation> byName{{"relu", Activation::Relu},
                                                          {"gated-relu", Activation::Relu},
                                                          {"gelu", Activation::Gelu},
                                                          {"gelu_new", Activation::GeluByTanh},
                                                          {"gelu_pytorch_tanh", Activation::GeluByTanh},
                                                          {"gated-gelu", Activation::GeluByTanh},
                                                          {"silu", Activation::Silu},
                                                          {"swish", Activation::Silu},
                                                          {"gated-silu", Activation::Silu}};
    const auto found = byName.find(config.get<std::string>(key, fallback));
    if (found == byName.end())
        config.unsupported(key, say("ReLU, GELU and SiLU"));
    return found->second;
}

int headCountOf(const ModelConfig& config, const std::string& key, int width)
{
    const int heads = config.integer(key, 1, limits::heads);
    if (width % heads != 0)
        config.unsupported(key, say("a number that divides the dimension, {width}", width));
    return heads;
}

LayerNorm<float> centredNorm(TensorStore& tensors, const std::string& name, int width, double epsilon)
{
    const bool greek = tensors.contains(name + ".gamma");
    return {tensors.vector(name + (greek ? ".gamma" : ".weight"), width),
            tensors.vector(name + (greek ? ".beta" : ".bias"), width), epsilon};
}

void readTokens(TensorStore& tensors, const std::string& name, int vocabulary, int width, Stack<float>& stack)
{
    const Affine<float> table = tensors.linear(name, width, vocabulary, false);
    stack.tokens = {table.weights};
    stack.bfloatTokens = table.bfloats;
}

Affine<float> outputLayer(TensorStore& tensors, const std::string& name, const Stack<float>& stack, bool tied)
{
    return tied && !tensors.contains(name + ".weight")
               ? stack.tokenMap()
               : tensors.linear(name, stack.tokens.cols(), stack.tokens.rows(), false);
}

} // namespace attnlab
