#include "core/formats/json_node.h"
#include "core/formats/scene_file.h"
#include "core/formats/variant_keys.h"
#include "core/scene/scene_model.h"

#include <set>

namespace attnlab {
namespace {

Json parameterJson(const Matrix& numbers, const Shape& shape)
{
    const Json rows = rowsToJson(numbers);
    return shape.isNumber() ? rows[0][0] : shape.isVector() ? rows[0] : rows;
}

Json inputJson(const Table& table, const InputSpec& spec, const OwnKeys& own)
{
    if (spec.kind == InputSpec::Kind::Words)
        return table.labels;
    if (spec.kind == InputSpec::Kind::Parameter)
        return parameterJson(table.numbers, spec.shape);
    Json json = Json::object();
    putUnlessEmpty(json, "labels", table.labels);
    json["rows"] = rowsToJson(table.numbers);
    if (table.numbers.rows() == 0)
        json["width"] = table.numbers.cols();
    return withOwnKeys(std::move(json), own, spec.key);
}

Json scoreJson(const Score& score, const OwnKeys& own)
{
    Json json{{"kind", score.kind->name}};
    for (const ParameterSpec& spec : score.kind->parameters)
        if (score.has(spec.name))
            json[spec.name] = parameterJson(score.get(spec.name), spec.shape);
    if (score.random)
        json["random"] = true;
    return withOwnKeys(std::move(json), own, scorePrefix + score.kind->name);
}

Json settingJson(const Setting& setting)
{
    return std::visit([](const auto& value) { return Json(value); }, setting);
}

Json maskJson(const Mask& mask)
{
    Json json = Json::object();
    if (mask.causal)
        json["causal"] = true;
    if (mask.sliding > 0)
        json["sliding"] = mask.sliding;
    if (mask.keepFirst > 0)
        json["keep_first"] = mask.keepFirst;
    putUnlessEmpty(json, "padding", mask.padding);
    for (int r = 0; r < mask.blocked.rows(); ++r)
        json["blocked"].push_back(std::vector<int>(mask.blocked.row(r).begin(), mask.blocked.row(r).end()));
    return json;
}

void addGoalJson(const Scene& scene, Json& json)
{
    Json goal;
    putUnlessEmpty(goal, "looks", scene.goal.looks);
    if (scene.goal.result.rows() > 0)
        goal["result"] = rowsToJson(scene.goal.result);
    putUnlessEmpty(goal, "words", scene.goal.words);
    json["goal"] = withOwnKeys(std::move(goal), scene.ownKeys, "goal");
    const Descent& descent = scene.descent;
    if (descent == Descent() && !scene.ownKeys.contains("learning"))
        return;
    Json learning{{"rate", descent.rate}, {"frozen", descent.frozen}, {"check", descent.check}};
    putUnlessEmpty(learning, "losses", descent.losses);
    json["learning"] = withOwnKeys(std::move(learning), scene.ownKeys, "learning");
}

Json windowJson(const Window& window)
{
    Json json{{"kind", windowNames[static_cast<std::size_t>(window.kind)]}};
    if (window.kind != Window::Kind::None)
        json["D"] = window.radius;
    if (window.kind == Window::Kind::Predicted) {
        json["Wp"] = rowsToJson(window.centreMap);
        json["vp"] = rowsToJson(window.centreVector)[0];
    }
    return json;
}

} // namespace

Json sceneJson(const Scene& scene)
{
    const OwnKeys& own = scene.ownKeys;
    Json json{{"attnlab", sceneFormatVersion}};
    putUnlessEmpty(json, "title", scene.title);
    putUnlessEmpty(json, "source", scene.source);
    json["origin"] = termOf(scene.origin).name;
    json["model"] = scene.model->name();

    const SceneKind model = scene.model;
    const SceneLayout layout = model->layout(scene);
    for (const InputSpec& spec : layout.inputs)
        if (scene.inputs.contains(spec.key))
            putInput(json, spec.key, inputJson(scene.inputs.at(spec.key), spec, own), own);
    for (const SettingSpec& spec : layout.settings)
        if (const std::string group = groupOf(spec.key); group != spec.key && json.contains(group)) {
            if (!json[group].is_object())
                json[group] = withOwnKeys(Json::object(), own, group);
            if (scene.settings.contains(spec.key))
                json[group][spec.key.substr(group.size() + 1)] = settingJson(scene.settings.at(spec.key));
        } else if (scene.settings.contains(spec.key)) {
            json[spec.key] = settingJson(scene.settings.at(spec.key));
        }

    if (!scene.imported.stacks().empty())
        json[layout.importsWeights ? "parts" : "recorded"] = scenePartsJson(scene.imported, own);

    const AttentionOptions& options = scene.attention;
    if (model->scoreIsInScene())
        json["score"] = scoreJson(options.score, own);
    std::set<ScoreKind> written{options.score.kind};
    for (const Score& other : scene.otherScores)
        if (written.insert(other.kind).second)
            json["other_scores"].push_back(scoreJson(other, own));
    for (const ScoreFunction& function : scoreFunctions())
        if (own.contains(scorePrefix + function.name) && !written.contains(function))
            json["other_scores"].push_back(scoreJson({function}, own));
    if (options.bias.rows() > 0)
        json["bias"] = rowsToJson(options.bias);
    const auto addPart = [&](const std::string& key, bool inUse, const Json& part) {
        if (inUse || own.contains(key))
            json[key] = withOwnKeys(part, own, key);
    };
    addPart("normalizer", options.normalizer != Normalizer(),
            {{"kind", options.normalizer.name()}, {"temperature", options.normalizer.temperature}});
    addPart("mask", options.mask != Mask(), maskJson(options.mask));
    addPart("window", options.window.kind != Window::Kind::None, windowJson(options.window));
    if (scene.goal.any())
        addGoalJson(scene, json);
    const auto addForced = [&](int step, const char* key, const Json& value) {
        json["forced"].push_back(
            withOwnKeys({{"step", step}, {key, value}}, own, fmt::format("forced.{}.{}", step, key)));
    };
    for (const auto& [step, word] : scene.forced.words)
        addForced(step, "word", word);
    for (const auto& [step, weights] : scene.forced.weights)
        addForced(step, "weights", weights);
    for (const auto& [step, number] : scene.forced.draws)
        addForced(step, "draw", number);
    return withOwnKeys(std::move(json), own, "");
}

std::string sceneText(const Scene& scene)
{
    return readableJson(sceneJson(scene));
}

} // namespace attnlab
