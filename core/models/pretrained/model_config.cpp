#include "core/models/pretrained/model_config.h"

#include "core/base/error.h"
#include "core/files/text_file.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace attnlab {

ModelConfig::ModelConfig(const std::filesystem::path& path)
    : m_path(path.string()),
      m_json(std::make_shared<nlohmann::json>(nlohmann::json::parse(readBytes(path), nullptr, false)))
{
    if (!m_json->is_object())
        refuse("{}: is damaged: it is not a JSON object", m_path);
}

/// A null, a list or a table counts as missing.
template <class T>
std::optional<T> ModelConfig::find(const std::string& key, const char* expected) const
{
    const auto found = m_json->find(key);
    if (found == m_json->end() || found->is_null() || found->is_structured())
        return std::nullopt;
    if (found->is_boolean() != std::is_same_v<T, bool> || found->is_number() != std::is_same_v<T, double>)
        refuse("{}: '{}' must be {}", m_path, key, expected);
    return found->get<T>();
}

int ModelConfig::integer(const std::string& key, int least, int most, std::optional<int> fallback) const
{
    std::optional<double> value = find<double>(key, "a number");
    if (!value)
        value = fallback;
    if (!value)
        refuse("{}: '{}' is missing", m_path, key);
    if (*value < least || *value > most || *value != std::floor(*value))
        refuse("{}: '{}' is {}, but must be a whole number from {} to {}", m_path, key, *value, least, most);
    return static_cast<int>(*value);
}

double ModelConfig::number(const std::string& key, double fallback) const
{
    return find<double>(key, "a number").value_or(fallback);
}

bool ModelConfig::flag(const std::string& key, bool fallback) const
{
    return find<bool>(key, "true or false").value_or(fallback);
}

std::string ModelConfig::text(const std::string& key, const std::string& fallback) const
{
    return find<std::string>(key, "a text").value_or(fallback);
}

void ModelConfig::unsupported(const std::string& key, const std::string& supported) const
{
    if (!m_json->contains(key) || m_json->at(key).is_null() || m_json->at(key).is_structured())
        refuse("{}: '{}' is missing; supported: {}", m_path, key, supported);
    const std::string value = m_json->at(key).is_string() ? text(key) : m_json->at(key).dump();
    refuse("{}: the {} '{}' is not supported; supported: {}", m_path, key, value, supported);
}

} // namespace attnlab
