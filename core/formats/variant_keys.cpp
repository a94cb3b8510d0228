#include "core/formats/variant_keys.h"

#include "core/scene/variants.h"

namespace attnlab {
namespace {

/// The expert's number and the input's name, from such as "experts[0].W1".
void noteExperts(const JsonNode& root, const JsonNode& list, Scene& scene)
{
    const std::vector<JsonNode> experts = list.items();
    if (sizeOf(experts) > mostExperts)
        refuse("experts has {experts} entries, past the limit of {limit}", experts.size(), mostExperts);
    for (const std::string& name : expertInputs)
        if (root.find(name))
            refuse("{key} cannot go with experts, which take the place of the one MLP", name);
    for (int e = 0; e < sizeOf(experts); ++e) {
        experts[e].keepOwnKeys(expertInputs, scene.ownKeys, groupOf(expertKey(e, "")));
        experts[e].member("W1");
        scene.inputs[expertKey(e, "W1")];
    }
}

} // namespace

void noteVariants(const JsonNode& root, Scene& scene)
{
    const auto uses = [&](const char* key, VariantKind variant, const auto& fits) {
        const std::optional<JsonNode> node = root.find(key);
        return node && fits(node->value()) && scene.model != "trained" && takesVariant(scene, variant, {});
    };
    const auto holdsNumbers = [](const Json& value) {
        return value.is_array() && !value.empty() && (value[0].is_number() || value[0].is_array());
    };
    if (uses("tile", VariantKind::Tiles, [](const Json& value) { return value.is_number(); }))
        scene.settings["tile"] = 1;
    if (uses("sinks", VariantKind::Sinks, holdsNumbers))
        scene.inputs["sinks"];
    if (uses("Wlatent", VariantKind::Latent, holdsNumbers))
        scene.inputs["Wlatent"];
    if (uses("linear", VariantKind::Linear, [](const Json& value) { return value.is_object() || value == true; }))
        scene.settings["linear"] = true;
    if (uses("experts", VariantKind::Experts,
             [](const Json& value) { return value.is_array() && !value.empty() && value[0].is_object(); }))
        noteExperts(root, root.member("experts"), scene);
}

std::optional<JsonNode> inputNode(const JsonNode& root, const std::string& key)
{
    const auto place = expertInput(key);
    return place ? root.member("experts").items()[place->first].find(place->second) : root.find(key);
}

void putInput(Json& json, const std::string& key, Json value, const OwnKeys& own)
{
    const auto place = expertInput(key);
    if (place && place->second == expertInputs[0])
        json["experts"].push_back(withOwnKeys(Json::object(), own, groupOf(key)));
    (place ? json["experts"][place->first][place->second] : json[key]) = std::move(value);
}

} // namespace attnlab
