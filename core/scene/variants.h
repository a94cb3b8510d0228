#pragma once

#include "core/scene/scene_model.h"

// The answers to long contexts. A scene has a variant's keys and controls only while it uses it.

namespace attnlab {

enum class VariantKind { Tiles, Window, Sinks, Latent, Linear, Experts };

bool usesVariant(const Scene& scene, VariantKind variant);
/// Whether this kind of scene can use it.
bool takesVariant(const Scene& scene, VariantKind variant, const Environment& environment);
/// With numbers that change little: the identity as Wlatent, and copies of the MLP as experts.
void setVariant(Scene& scene, VariantKind variant, bool used);

/// Of the variants that are in use.
std::vector<SettingSpec> variantSettings(const Scene& scene);
/// The scene's options, with its tiles, its sinks and its linear rule.
AttentionOptions attentionOf(const Scene& scene);
/// Refuses variants that cannot go together, with the reason.
void checkVariants(const Scene& scene);

constexpr int mostExperts = 64;
int expertCount(const Scene& scene);
/// Such as "experts[0].W1".
std::string expertKey(int expert, const std::string& name);
/// The expert's number and the input's name, if the key is such a one.
std::optional<std::pair<int, std::string>> expertInput(const std::string& key);
inline const std::vector<std::string> expertInputs{"W1", "b1", "W2", "b2"};

} // namespace attnlab
