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
    double number(const std::string& key, double fallback) const;
    bool flag(const std::string& key, bool fallback) const;
    std::string text(const std::string& key, const std::string& fallback = {}) const;

    /// Refuses a model with this entry as it is.
    [[noreturn]] void unsupported(const std::string& key, const std::string& supported) const;

private:
    template <class T>
    std::optional<T> find(const std::string& key, const char* expected) const;

    std::string m_path;
    std::shared_ptr<const nlohmann::json> m_json;
};

} // namespace attnlab
