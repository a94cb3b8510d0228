#include "core/files/text_file.h"
#include "core/formats/json_node.h"
#include "core/formats/scene_file.h"
#include "core/formats/variant_keys.h"
#include "core/models/storage/model_file.h"
#include "core/models/storage/model_identity.h"
#include "core/scene/scene_model.h"

namespace attnlab {
namespace {

/// `"score": "dot"` is short for `"score": {"kind": "dot"}`.
JsonNode kindOf(const JsonNode& node)
{
    return node.value().is_string() ? node : node.member("kind");
}

/// A vector may be typed as a column.
Matrix readParameter(const JsonNode& node, const Shape& shape)
{
    const Matrix numbers = node.matrix();
    return shape.isVector() && numbers.cols() == 1 ? numbers.transposed() : numbers;
}

Table readInput(const JsonNode& node, const InputSpec& spec, OwnKeys& own)
{
    if (spec.kind == InputSpec::Kind::Words)
        return {node.labels(), Matrix(sizeOf(node.value()), 0)};
    if (spec.kind == InputSpec::Kind::Parameter || node.value().is_array())
        return {{}, readParameter(node, spec.shape)};
    node.keepOwnKeys({"labels", "rows", "width"}, own, spec.key);
    Table table{{}, node.member("rows").matrix()};
    table.labels = node.get("labels", &JsonNode::labels);
    if (const auto width = node.find("width"); width && table.numbers.rows() == 0)
        table.numbers = Matrix(0, std::max(width->integer(), 0));
    return table;
}

Score readScore(const JsonNode& node, OwnKeys& own)
{
    const std::string kind = kindOf(node).text();
    Score score{kindOf(node).checking([&] { return ScoreKind(kind); })};
    if (node.value().is_string())
        return score;
    std::vector<std::string> keys{"kind", "random"};
    for (const ParameterSpec& spec : score.kind->parameters) {
        keys.push_back(spec.name);
        if (const auto parameter = node.find(spec.name))
            score.parameters[spec.name] = readParameter(*parameter, spec.shape);
    }
    node.keepOwnKeys(keys, own, scorePrefix + score.kind->name);
    score.random = node.get("random", &JsonNode::flag);
    return score;
}

Normalizer readNormalizer(const JsonNode& node, OwnKeys& own)
{
    Normalizer normalizer;
    if (node.value().is_string() || node.find("kind"))
        normalizer.kind = static_cast<Normalizer::Kind>(kindOf(node).choice("normalizer", normalizerNames));
    if (node.value().is_string())
        return normalizer;
    node.keepOwnKeys({"kind", "temperature"}, own, "normalizer");
    normalizer.temperature = node.get("temperature", &JsonNode::number, normalizer.temperature);
    if (normalizer.temperature <= 0)
        refuse("normalizer.temperature is {temperature}, but must be above 0", normalizer.temperature);
    return normalizer;
}

Mask readMask(const JsonNode& node, OwnKeys& own)
{
    std::vector<std::string> keys{"causal", "padding", "blocked"};
    node.refuseMisspelt(keys);
    Mask mask{.causal = node.get("causal", &JsonNode::flag)};
    for (const auto& [key, number] : {std::pair("sliding", &mask.sliding), std::pair("keep_first", &mask.keepFirst)})
        if (const auto given = node.find(key); given && given->value().is_number()) { // otherwise the user's own
            keys.emplace_back(key);
            *number = given->integer();
            requireBetween(std::string("mask.") + key, *number, number == &mask.sliding ? 1 : 0, 1 << 30);
        }
    if (mask.keepFirst > 0 && mask.sliding == 0)
        refuse("mask.keep_first needs mask.sliding: without a window, every key is kept");
    node.keepOwnKeys(keys, own, "mask");
    for (const JsonNode& key : node.get("padding", &JsonNode::items))
        mask.padding.insert(key.integer());
    for (const JsonNode& row : node.get("blocked", &JsonNode::items)) {
        const std::vector<JsonNode> cells = row.items();
        if (mask.blocked.rows() > 0 && sizeOf(cells) != mask.blocked.cols())
            row.reject(say("{cells} cells, but the first row has {columns}", cells.size(), mask.blocked.cols()));
        FlagMatrix flags(1, sizeOf(cells));
        std::transform(cells.begin(), cells.end(), flags.values().begin(), std::mem_fn(&JsonNode::flag));
        mask.blocked.appendRows(flags);
    }
    return mask;
}

Window readWindow(const JsonNode& node, OwnKeys& own)
{
    std::vector<std::string> keys{"kind", "D", "Wp", "vp"};
    node.refuseMisspelt(keys);
    Window window{static_cast<Window::Kind>(node.member("kind").choice("window", windowNames))};
    keys.resize(window.kind == Window::Kind::None ? 1 : window.kind == Window::Kind::Moving ? 2 : 4);
    node.keepOwnKeys(keys, own, "window");
    if (window.kind != Window::Kind::None)
        window.radius = node.member("D").integer();
    if (window.kind == Window::Kind::Predicted) {
        window.centreMap = node.member("Wp").matrix();
        window.centreVector = readParameter(node.member("vp"), {{}, {axis::centreWidth}});
    }
    return window;
}

void readScores(const JsonNode& root, Scene& scene)
{
    if (!scene.model->scoreIsInScene())
        return;
    AttentionOptions& options = scene.attention;
    const auto score = root.find("score");
    options.score = score ? readScore(*score, scene.ownKeys) : Score{scene.model->defaultScore()};
    for (const JsonNode& node : root.get("other_scores", &JsonNode::items)) {
        Score other = readScore(node, scene.ownKeys);
        if (isAmong(other.kind, scene.otherScores, &Score::kind))
            node.reject(say("{name} is listed twice", other.kind->name));
        // One with nothing but keys of the user's own needs no place here.
        if (other.kind != options.score.kind &&
            (other != Score{other.kind} || !scene.ownKeys.contains(scorePrefix + other.kind->name)))
            scene.otherScores.push_back(std::move(other));
    }
}

void readAttention(const JsonNode& root, AttentionOptions& options, OwnKeys& own)
{
    options.bias = root.get("bias", &JsonNode::matrix);
    if (const auto node = root.find("normalizer"))
        options.normalizer = readNormalizer(*node, own);
    if (const auto node = root.find("mask"))
        options.mask = readMask(*node, own);
    if (const auto node = root.find("window"))
        options.window = readWindow(*node, own);
}

Forced readForced(const JsonNode& node, OwnKeys& own)
{
    Forced forced;
    for (const JsonNode& item : node.items()) {
        const int step = item.member("step").integer();
        const std::string part = fmt::format("forced.{}.{}", step,
                                             item.find("word")   ? "word"
                                             : item.find("draw") ? "draw"
                                                                 : "weights");
        own.erase(part); // a later what-if replaces an earlier one
        item.keepOwnKeys({"step", "word", "weights", "draw"}, own, part);
        if (const auto draw = item.find("draw"))
            forced.draws[step] = draw->number();
        if (const auto word = item.find("word"))
            forced.words[step] = word->text();
        if (const auto weights = item.find("weights")) {
            const Matrix row = weights->matrix();
            forced.weights[step].assign(row.values().begin(), row.values().end());
        }
    }
    return forced;
}

/// Before there were goals, "goal" could be a key of the user's own. One that has none of a goal's parts still is.
bool isGoal(const JsonNode& node)
{
    if (!node.value().is_object())
        return false;
    node.refuseMisspelt({"looks", "result", "words"});
    return std::ranges::any_of(std::array{"looks", "result", "words"}, [&](const char* part) {
        return node.find(part) && node.member(part).value().is_array();
    });
}

Goal readGoal(const JsonNode& node, OwnKeys& own)
{
    node.keepOwnKeys({"looks", "result", "words"}, own, "goal");
    Goal goal;
    for (const JsonNode& pair : node.get("looks", &JsonNode::items)) {
        const std::vector<JsonNode> ends = pair.items();
        if (ends.size() != 2)
            pair.expected(say("a query and a key, such as [0, 2]"));
        const std::pair look(ends[0].integer(), ends[1].integer());
        if (isAmong(look, goal.looks))
            pair.reject(say("it is listed twice"));
        goal.looks.push_back(look);
    }
    goal.result = node.get("result", &JsonNode::matrix);
    goal.words = node.get("words", &JsonNode::labels);
    if (!goal.any())
        refuse("goal: it is empty");
    return goal;
}

Descent readDescent(const JsonNode& node, OwnKeys& own)
{
    node.keepOwnKeys({"rate", "frozen", "check", "losses"}, own, "learning");
    Descent descent{.check = node.get("check", &JsonNode::flag)};
    descent.rate = node.get("rate", &JsonNode::number, descent.rate);
    for (const std::string& key : node.get("frozen", &JsonNode::labels))
        descent.frozen.insert(key);
    const Matrix losses = node.get("losses", &JsonNode::matrix);
    descent.losses.assign(losses.values().begin(), losses.values().end());
    return descent;
}

Setting readSetting(const JsonNode& node, const SettingSpec& spec)
{
    if (std::holds_alternative<bool>(spec.fallback))
        return node.flag();
    if (std::holds_alternative<int>(spec.fallback))
        return node.integer();
    if (std::holds_alternative<double>(spec.fallback))
        return node.number();
    return spec.choices.empty() ? node.label() : spec.choices[node.choice(spec.title, namesOf(spec.choices))].name;
}

/// A group is an object of its members, or just true or false.
void readSettings(const JsonNode& root, const std::vector<SettingSpec>& specs, Scene& scene)
{
    for (const SettingSpec& spec : specs) {
        const auto node = groupOf(spec.key) == spec.key ? root.find(spec.key) : std::nullopt;
        if (!node)
            continue;
        std::vector<std::string> members;
        for (const SettingSpec& member : specs)
            if (member.key.starts_with(spec.key + "."))
                members.push_back(member.key.substr(spec.key.size() + 1));
        if (members.empty())
            scene.settings[spec.key] = readSetting(*node, spec);
        else if (node->value().is_object() || node->flag())
            scene.settings[spec.key] = true;
        if (members.empty() || !node->value().is_object())
            continue;
        node->keepOwnKeys(members, scene.ownKeys, spec.key);
        for (const std::string& member : members)
            if (const auto found = node->find(member))
                scene.settings[spec.key + "." + member] =
                    readSetting(*found, specs[indexOf(specs, spec.key + "." + member, &SettingSpec::key)]);
    }
}

/// A table with no rows does not show its width, so it takes the one that the other inputs imply.
void widenEmptyTables(Scene& scene)
{
    const SceneLayout layout = layoutOf(scene);
    Sizes sizes;
    int usual = 2;
    for (const InputSpec& spec : layout.inputs)
        if (const Matrix& numbers = scene.numbers(spec.key); !numbers.empty()) {
            sizes.fit(spec.key, numbers.rows(), numbers.cols(), spec.shape);
            usual = spec.kind == InputSpec::Kind::Table ? numbers.cols() : usual;
        }
    for (const InputSpec& spec : layout.inputs)
        if (Matrix* numbers = scene.find(spec.key);
            spec.kind == InputSpec::Kind::Table && numbers && *numbers == Matrix())
            *numbers = Matrix(0, sizes.has(spec.shape.cols[0]) ? sizes.of(spec.shape.cols[0]) : usual);
}

/// The keys that such a scene has at the top level, apart from those of a goal.
std::vector<std::string> sceneKeys(SceneKind model, const SceneLayout& layout)
{
    std::vector<std::string> keys{"attnlab", "title", "source", "origin", "model"};
    if (layout.importsWeights)
        keys.emplace_back("parts");
    if (model->scoreIsInScene())
        keys.insert(keys.end(), {"score", "other_scores"});
    if (model->scoreIsInScene() || model == "trained")
        keys.insert(keys.end(), {"bias", "normalizer", "mask", "window"});
    for (const InputSpec& spec : layout.inputs)
        keys.push_back(spec.key.substr(0, spec.key.find('[')));
    for (const SettingSpec& spec : layout.settings)
        if (groupOf(spec.key) == spec.key)
            keys.push_back(spec.key);
    if (isAmong("sampling", keys))
        keys.emplace_back("forced");
    if (model == "trained")
        keys.emplace_back("recorded");
    return keys;
}

} // namespace

Scene sceneFromJson(const Json& json)
{
    const JsonNode root(json, "");
    if (!root.find("attnlab"))
        refuse("not a scene: it has no \"attnlab\" format version");
    if (const int version = root.member("attnlab").integer(); version != sceneFormatVersion)
        refuse("{cause}: its format version is {found}, but this program reads version {known}",
               version > sceneFormatVersion ? say("saved by a newer Attention Lab") : say("not a scene"), version,
               sceneFormatVersion);

    Scene scene;
    scene.model = root.member("model").text();
    noteVariants(root, scene);
    const SceneLayout layout = scene.model->layout(scene);
    for (const InputSpec& spec : layout.inputs)
        if (const auto node = inputNode(root, spec.key))
            scene.inputs[spec.key] = readInput(*node, spec, scene.ownKeys);
    readSettings(root, layout.settings, scene);
    std::vector<std::string> keys = sceneKeys(scene.model, layout);
    if (const auto goal = root.find("goal"); goal && isGoal(*goal)) {
        if (layout.goals.empty())
            refuse("goal: only a scene of your own numbers can have one");
        keys.insert(keys.end(), {"goal", "learning"});
        scene.goal = readGoal(*goal, scene.ownKeys);
        if (const auto descent = root.find("learning"))
            scene.descent = readDescent(*descent, scene.ownKeys);
    }
    root.keepOwnKeys(keys, scene.ownKeys, "");
    if (const auto node = root.find("forced"); node && isAmong("forced", keys))
        scene.forced = readForced(*node, scene.ownKeys);
    if (scene.model->scoreIsInScene() && scene.forced != Forced{.draws = scene.forced.draws})
        refuse("forced: only a trained model’s words and weights can be forced");
    for (const char* key : {"parts", "recorded"})
        if (const auto node = root.find(key); node && isAmong(key, keys))
            scene.imported = readSceneParts(*node, scene.ownKeys);

    scene.title = root.get("title", &JsonNode::label);
    scene.source = root.get("source", &JsonNode::label);
    if (const auto node = root.find("origin"))
        scene.origin = static_cast<Origin>(node->choice("origin", namesOf(originTerms)));
    else if (layout.importsWeights)
        scene.origin = Origin::Imported;
    else if (scene.model == "trained")
        scene.origin = Origin::Trained;
    readScores(root, scene);
    if (isAmong("mask", keys))
        readAttention(root, scene.attention, scene.ownKeys);
    if (std::ranges::any_of(scene.inputs, [](const auto& in) { return in.second.numbers == Matrix(); }))
        widenEmptyTables(scene);
    checkScene(scene);
    return scene;
}

Scene parseScene(std::string_view json)
{
    return sceneFromJson(parseJson(json));
}

Scene readScene(const std::filesystem::path& path)
{
    Scene scene = parseFile(path, parseScene);
    findModelBeside(path, scene);
    return scene;
}

void findModelBeside(const std::filesystem::path& file, Scene& scene)
{
    const auto model = scene.setting<std::string>("weights");
    const auto checksum = scene.setting<std::string>(modelChecksumKey);
    std::filesystem::path beside = file.parent_path() / model;
    for (const char* suffix : {"", modelFileSuffix}) // a copy that was kept there
        if (const auto copy = file.parent_path() / (withoutFolders(model) + suffix);
            !checksum.empty() && holdsModel(copy) && checksumOf(copy) == checksum)
            beside = copy;
    if (holdsModel(beside))
        scene.settings["weights"] = std::filesystem::absolute(beside).string();
}

bool liesBeside(const std::filesystem::path& file, const std::filesystem::path& model)
{
    const auto relative = model.lexically_relative(std::filesystem::absolute(file).parent_path());
    return !relative.empty() && *relative.begin() != "..";
}

void nameModelBeside(const std::filesystem::path& file, Scene& scene)
{
    if (const std::filesystem::path model = scene.setting<std::string>("weights");
        holdsModel(model) && liesBeside(file, model))
        scene.settings["weights"] =
            model.lexically_relative(std::filesystem::absolute(file).parent_path()).generic_string();
}

} // namespace attnlab
