#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace attnlab {

/// A model's JSON file, such as config.json. Unlike parseJson, it takes a vocabulary's long lists. Refusals name the
/// file and the entry.
class ModelConfig {
public:
    explicit ModelConfig(const std::filesystem::path& path);

    const nlohmann::json& json() const { return *m_json; }
    /// A whole number from `least` to `most`. Without a fallback, the entry is required.
    int integer(const std::string& key, int least, int most, std::optional<int> fallback = {}) const;
    /// A double, a bool or a std::string. A null, a list or a table counts as missing.
    template <class T>
    T get(const std::string& key, T fallback = {}) const;

    /// Refuses a model with this entry as it is.
    [[noreturn]] void unsupported(const std::string& key, const std::string& supported) const;

private:
    std::string m_path;
    std::shared_ptr<const nlohmann::json> m_json;
};

} // namespace attnlab
