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

template <class T>
T ModelConfig::get(const std::string& key, T fallback) const
{
    constexpr bool flag = std::is_same_v<T, bool>;
    constexpr bool number = std::is_same_v<T, double>;
    const auto found = m_json->find(key);
    if (found == m_json->end() || found->is_null() || found->is_structured())
        return fallback;
    if (found->is_boolean() != flag || found->is_number() != number)
        refuse("{}: '{}' must be {}", m_path, key, flag ? "true or false" : number ? "a number" : "a text");
    return found->get<T>();
}

template double ModelConfig::get(const std::string&, double) const;
template bool ModelConfig::get(const std::string&, bool) const;
template std::string ModelConfig::get(const std::string&, std::string) const;

int ModelConfig::integer(const std::string& key, int least, int most, std::optional<int> fallback) const
{
    const auto value = get<double>(key, fallback ? *fallback : std::nan(""));
    if (std::isnan(value))
        refuse("{}: '{}' is missing", m_path, key);
    if (value < least || value > most || value != std::floor(value))
        refuse("{}: '{}' is {}, but must be a whole number from {} to {}", m_path, key, value, least, most);
    return static_cast<int>(value);
}

void ModelConfig::unsupported(const std::string& key, const std::string& supported) const
{
    if (!m_json->contains(key) || m_json->at(key).is_null() || m_json->at(key).is_structured())
        refuse("{}: '{}' is missing; supported: {}", m_path, key, supported);
    const std::string value = m_json->at(key).is_string() ? get<std::string>(key) : m_json->at(key).dump();
    refuse("{}: the {} '{}' is not supported; supported: {}", m_path, key, value, supported);
}

} // namespace attnlab
