#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <vector>

namespace attnlab {

class ModelConfig;

/// The steps that tokenizer.json declares before its model: they change the text, and cut it into words. The text is
/// valid UTF-8.
struct TextPipeline {
    std::vector<std::function<std::string(const std::string&)>> normalizers;
    /// Each is told whether its text starts the whole.
    std::vector<std::function<std::vector<std::string>(const std::string&, bool)>> cutters;
    bool byteLevel = false; ///< the words are then spelt in bytes

    /// Refuses a step that it does not know, by name. What `settings` says in so many words wins.
    static TextPipeline of(const nlohmann::json& declared, const ModelConfig& settings);

    std::string normalized(std::string text) const;
    std::vector<std::string> words(const std::string& text, bool starts) const;
};

/// A step of a pipeline, or the steps of its Sequence, which are under `key`.
std::vector<const nlohmann::json*> stepsOf(const nlohmann::json& declared, const std::string& part,
                                           const std::string& key);
[[noreturn]] void refuseStep(const std::string& part, const std::string& name);

} // namespace attnlab
