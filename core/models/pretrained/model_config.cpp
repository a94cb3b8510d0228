#include "core/models/pretrained/model_config.h"

#include "core/models/pretrained/model_json.h"

#include <cmath>

namespace attnlab {

ModelConfig::ModelConfig(const std::filesystem::path& path) : m_path(path.string())
{
    readModelJson(path, [this](const nlohmann::json& json) {
        for (const auto& item : json.items()) {
            if (item.value().is_boolean())
                m_entries[item.key()] = item.value().get<bool>();
            else if (item.value().is_number())
                m_entries[item.key()] = item.value().get<double>();
            else if (item.value().is_string())
                m_entries[item.key()] = item.value().get<std::string>();
        }
    });
}

template <class T>
std::optional<T> ModelConfig::find(const std::string& key, const char* expected) const
{
    const auto found = m_entries.find(key);
    if (found == m_entries.end())
        return std::nullopt;
    if (!std::holds_alternative<T>(found->second))
        refuse("{}: '{}' must be {}", m_path, key, expected);
    return std::get<T>(found->second);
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
    if (!m_entries.contains(key))
        refuse("{}: '{}' is missing; supported: {}", m_path, key, supported);
    const std::string value = std::visit([](const auto& held) { return fmt::format("{}", held); }, m_entries.at(key));
    refuse("{}: the {} '{}' is not supported; supported: {}", m_path, key, value, supported);
}

} // namespace attnlab
