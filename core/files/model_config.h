#pragma once

#include <fmt/format.h>
#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace attnlab {

/// A setting that is followed at one value only. Without a value, it is followed only by being absent.
struct FixedSetting {
    std::string key;
    std::variant<std::nullptr_t, bool, int, std::string> only;
};

/// A model's JSON file, such as config.json. Unlike parseJson, it takes a vocabulary's long lists. Refusals name the
/// file and the entry.
class ModelConfig {
public:
    explicit ModelConfig(const std::filesystem::path& path);
    /// Without entries if there is no such file.
    static ModelConfig optional(const std::filesystem::path& path);

    const std::string& path() const { return m_path; }
    /// False for null, and for an empty list or table.
    bool has(const std::string& key) const;
    /// The table under a key; without entries if there is none.
    ModelConfig section(const std::string& key) const;
    /// A number or a list of them.
    std::vector<double> numbers(const std::string& key, std::vector<double> fallback) const;
    /// Refuses, by its name, a setting that is there with another value, or with a list that holds another.
    void require(std::initializer_list<FixedSetting> settings) const;
    const nlohmann::json& json() const { return *m_json; }
    /// A whole number from `least` to `most`. Without a fallback, the entry is required.
    int integer(const std::string& key, int least, int most, std::optional<int> fallback = {}) const;
    /// A double, a bool or a std::string. A null counts as missing.
    template <class T>
    T get(const std::string& key, T fallback = {}) const;

    /// Refuses a model with this entry as it is.
    [[noreturn]] void unsupported(const std::string& key, const std::string& supported) const;

private:
    /// Without entries if `json` is null.
    ModelConfig(std::string path, std::shared_ptr<const nlohmann::json> json);

    std::string m_path;
    std::shared_ptr<const nlohmann::json> m_json;
};

} // namespace attnlab
