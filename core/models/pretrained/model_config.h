#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace attnlab {

/// The plain top-level entries of a JSON file such as config.json. Refusals name the file and the entry.
class ModelConfig {
public:
    explicit ModelConfig(const std::filesystem::path& path);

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
    std::map<std::string, std::variant<bool, double, std::string>> m_entries;
};

} // namespace attnlab
