#pragma once

#include <nlohmann/json.hpp>

#include <deque>

namespace attnlab {

/// The variables of a template. A discarded value is an undefined one.
struct JinjaScopes {
    std::deque<nlohmann::json> levels; ///< the innermost first
    std::size_t work = 0;

    /// Null if it is undefined.
    nlohmann::json* find(const std::string& name);
    /// Refuses a template that has done too much.
    void spend(std::size_t amount);
};

/// The words, quoted texts and signs within a tag.
std::vector<std::string> jinjaTokens(std::string_view tag);
nlohmann::json jinjaValue(std::vector<std::string> tokens, JinjaScopes& scopes);
bool isTruthy(const nlohmann::json& value);
/// As Python prints it.
std::string jinjaText(const nlohmann::json& value);

} // namespace attnlab
