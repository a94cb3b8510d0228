#include "core/scene/scene.h"

namespace attnlab {
namespace {

/// The matrices that are members of AttentionOptions.
template <class Options>
auto* optionMatrix(Options& options, const std::string& key)
{
    return key == "bias"        ? &options.bias
           : key == "window.Wp" ? &options.window.centreMap
           : key == "window.vp" ? &options.window.centreVector
                                : nullptr;
}

} // namespace

const Matrix* Scene::find(const std::string& key) const
{
    if (const Matrix* member = optionMatrix(attention, key))
        return member->rows() > 0 ? member : nullptr;
    if (key.starts_with(scorePrefix)) {
        const auto found = attention.score.parameters.find(key.substr(scorePrefix.size()));
        return found == attention.score.parameters.end() ? nullptr : &found->second;
    }
    const auto found = inputs.find(key);
    return found == inputs.end() ? nullptr : &found->second.numbers;
}

const Matrix& Scene::numbers(const std::string& key) const
{
    static const Matrix none;
    const Matrix* found = find(key);
    return found != nullptr ? *found : none;
}

void Scene::put(const std::string& key, std::optional<Matrix> numbers)
{
    if (Matrix* member = optionMatrix(attention, key))
        *member = numbers.value_or(Matrix());
    else if (key.starts_with(scorePrefix) && numbers)
        attention.score.parameters[key.substr(scorePrefix.size())] = std::move(*numbers);
    else if (key.starts_with(scorePrefix))
        attention.score.parameters.erase(key.substr(scorePrefix.size()));
    else if (numbers)
        inputs[key].numbers = std::move(*numbers);
    else
        inputs.erase(key);
}

std::vector<std::string> Scene::labels(const std::string& key, const std::string& prefix) const
{
    const Table& table = inputs.at(key);
    std::vector<std::string> result = table.labels;
    while (sizeOf(result) < table.numbers.rows())
        result.push_back(prefix + std::to_string(result.size() + 1));
    return result;
}

} // namespace attnlab
