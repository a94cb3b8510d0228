#include "core/models/pretrained/family.h"

#include "core/base/limits.h"
#include "core/base/lists.h"

namespace attnlab {
namespace {

const std::vector<Family>& families()
{
    static const std::vector<Family> all{t5Family(), gpt2Family(), bertFamily()};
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

Activation activationOf(const ModelConfig& config, const std::string& key, const std::string& fallback)
{
    static const std::map<std::string, Activation> byName{{"relu", Activation::Relu},
                                                          {"gated-relu", Activation::Relu},
                                                          {"gelu", Activation::Gelu},
                                                          {"gelu_new", Activation::GeluByTanh},
                                                          {"gelu_pytorch_tanh", Activation::GeluByTanh},
                                                          {"gated-gelu", Activation::GeluByTanh}};
    const auto found = byName.find(config.get<std::string>(key, fallback));
    if (found == byName.end())
        config.unsupported(key, "ReLU and GELU");
    return found->second;
}

int headCountOf(const ModelConfig& config, const std::string& key, int width)
{
    const int heads = config.integer(key, 1, limits::heads);
    if (width % heads != 0)
        config.unsupported(key, fmt::format("a number that divides the width, {}", width));
    return heads;
}

} // namespace attnlab
