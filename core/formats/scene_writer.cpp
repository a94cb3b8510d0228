#include "core/base/limits.h"
#include "core/formats/json_node.h"
#include "core/formats/json_weights.h"
#include "core/formats/scene_file.h"
#include "core/scene/scene_model.h"

namespace attnlab {
namespace {

Json parameterJson(const Matrix& numbers, const Shape& shape)
{
    const Json rows = rowsToJson(numbers);
    return shape.isNumber() ? rows[0][0] : shape.isVector() ? rows[0] : rows;
}

Json inputJson(const Table& table, const InputSpec& spec)
{
    if (spec.kind == InputSpec::Kind::Words)
        return table.labels;
    if (spec.kind == InputSpec::Kind::Parameter)
        return parameterJson(table.numbers, spec.shape);
    Json json = Json::object();
    if (!table.labels.empty())
        json["labels"] = table.labels;
    json["rows"] = rowsToJson(table.numbers);
    if (table.numbers.rows() == 0)
        json["width"] = table.numbers.cols();
    return json;
}

Json scoreJson(const Score& score)
{
    Json json{{"kind", score.kind}};
    for (const ParameterSpec& spec : scoreFunction(score.kind).parameters)
        if (score.has(spec.name))
            json[spec.name] = parameterJson(score.get(spec.name), spec.shape);
    if (score.random)
        json["random"] = true;
    return json;
}

Json maskJson(const Mask& mask)
{
    Json json = Json::object();
    if (mask.causal)
        json["causal"] = true;
    if (!mask.padding.empty())
        json["padding"] = mask.padding;
    for (int r = 0; r < mask.blocked.rows(); ++r)
        json["blocked"].push_back(std::vector<int>(mask.blocked.row(r).begin(), mask.blocked.row(r).end()));
    return json;
}

Json windowJson(const Window& window)
{
    Json json{{"kind", windowNames()[static_cast<std::size_t>(window.kind)]}, {"D", window.radius}};
    if (window.kind == Window::Kind::Predicted) {
        json["Wp"] = rowsToJson(window.centreMap);
        json["vp"] = rowsToJson(window.centreVector)[0];
    }
    return json;
}

} // namespace

std::string sceneText(const Scene& scene)
{
    Json json{{"attnlab", sceneFormatVersion}};
    if (!scene.title.empty())
        json["title"] = scene.title;
    if (!scene.source.empty())
        json["source"] = scene.source;
    json["origin"] = originNames()[static_cast<std::size_t>(scene.origin)];
    json["model"] = scene.model;

    const SceneModel& model = sceneModel(scene.model);
    const SceneLayout layout = model.layout(scene);
    for (const InputSpec& spec : layout.inputs)
        if (scene.inputs.contains(spec.key))
            json[spec.key] = inputJson(scene.inputs.at(spec.key), spec);
    for (const SettingSpec& spec : layout.settings)
        if (scene.settings.contains(spec.key))
            std::visit([&](const auto& value) { json[spec.key] = value; }, scene.settings.at(spec.key));

    if (layout.importsWeights)
        json["parts"] = scenePartsJson(scene.imported);

    const AttentionOptions& options = scene.attention;
    if (model.scoreIsInScene())
        json["score"] = scoreJson(options.score);
    for (const Score& other : scene.otherScores)
        json["other_scores"].push_back(scoreJson(other));
    if (options.bias.rows() > 0)
        json["bias"] = rowsToJson(options.bias);
    if (options.normalizer != Normalizer())
        json["normalizer"] = {{"kind", options.normalizer.name()}, {"temperature", options.normalizer.temperature}};
    if (options.mask != Mask())
        json["mask"] = maskJson(options.mask);
    if (options.window.kind != Window::Kind::None)
        json["window"] = windowJson(options.window);
    for (const auto& [step, word] : scene.forced.words)
        json["forced"].push_back({{"step", step}, {"word", word}});
    for (const auto& [step, weights] : scene.forced.weights)
        json["forced"].push_back({{"step", step}, {"weights", weights}});
    std::string text = readableJson(json);
    if (text.size() > limits::fileBytes)
        refuse("the scene would take {} MB, past the limit of {} MB for a file", text.size() >> 20U,
               limits::fileBytes >> 20U);
    return text;
}

} // namespace attnlab
