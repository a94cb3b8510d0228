#include "core/scene/variants.h"

#include "core/base/limits.h"
#include "core/kernels/algebra.h"
#include "core/models/storage/model_file.h"
#include "core/scene/edits.h"

namespace attnlab {
namespace {

/// Taking it out multiplies it into Wk and Wv, so the results stay.
void setLatent(Scene& scene, bool used)
{
    if (used)
        return scene.put("Wlatent", identity(scene.numbers("Wk").rows()));
    for (const char* key : {"Wk", "Wv"})
        scene.put(key, product(scene.numbers("Wlatent"), scene.numbers(key)));
    scene.put("Wlatent", std::nullopt);
}

/// As in sparse upcycling (Komatsuzaki et al. 2023), each expert starts as the MLP. Going back keeps the first.
void setExperts(Scene& scene, bool used)
{
    constexpr int firstExperts = 4;
    const int count = used ? firstExperts : expertCount(scene);
    for (const std::string& name : expertInputs) {
        const Matrix* numbers = scene.find(used ? name : expertKey(0, name));
        const std::optional<Matrix> kept = numbers != nullptr ? std::optional(*numbers) : std::nullopt;
        for (int e = 0; e < count; ++e)
            scene.put(expertKey(e, name), used ? kept : std::nullopt);
        scene.put(name, used ? std::nullopt : kept);
    }
    Matrix router;
    for (int c = 0; c < scene.numbers("embeddings").cols(); ++c)
        router.appendRows(seededVector(c, "Wrouter", firstExperts));
    scene.put("Wrouter", used ? std::optional(router) : std::nullopt);
    scene.settings.erase("active");
    scene.origin = used ? Origin::Random : scene.origin;
}

void checkLinear(const Scene& scene, const AttentionOptions& options, const LinearRule& rule)
{
    if (!options.mask.causal)
        refuse("linear attention needs the causal mask, mask.causal: a token reads the state before any later one has "
               "written to it");
    if (options.mask != Mask{.causal = true} || options.window.kind != Window::Kind::None)
        refuse("linear attention takes no mask but the causal one: the state has merged all the keys, so none can be "
               "blocked alone");
    if (scene.inputs.contains("memory"))
        refuse("linear attention takes no memory: each token writes to the state that its own query reads");
    if (options.tile > 0 || !options.sinks.empty() || options.normalizer != Normalizer())
        refuse("linear attention has no softmax, so it cannot go with {key}", options.tile > 0        ? "tile"
                                                                              : options.sinks.empty() ? "normalizer"
                                                                                                      : "sinks");
    if ((options.score.kind != "dot" && options.score.kind != "scaled-dot") || !options.score.parameters.empty() ||
        options.bias.rows() > 0)
        refuse("linear attention never forms the scores, so it takes no other score, no scale and no bias");
    requireBetween("linear.decay", rule.decay, 0, 1);
    requireBetween("linear.beta", rule.beta, 0, 2);
    if (!rule.delta && rule.beta != 1)
        refuse("linear.beta is the strength of the delta rule’s correction, and the sum has none");
}

} // namespace

int expertCount(const Scene& scene)
{
    int count = 0;
    while (scene.inputs.contains(expertKey(count, "W1")))
        ++count;
    return count;
}

std::string expertKey(int expert, const std::string& name)
{
    return fmt::format("experts[{}].{}", expert, name);
}

std::optional<std::pair<int, std::string>> expertInput(const std::string& key)
{
    if (!key.starts_with("experts["))
        return std::nullopt;
    return std::pair(std::stoi(key.substr(key.find('[') + 1)), key.substr(key.find('.') + 1));
}

bool usesVariant(const Scene& scene, VariantKind variant)
{
    return std::array{scene.settings.contains("tile"), scene.attention.mask.sliding > 0,
                      scene.inputs.contains("sinks"),  scene.inputs.contains("Wlatent"),
                      scene.setting<bool>("linear"),   expertCount(scene) > 0}
        .at(static_cast<std::size_t>(variant));
}

bool takesVariant(const Scene& scene, VariantKind variant, const Environment& environment)
{
    if (scene.model == "trained")
        return variant == VariantKind::Window &&
               isAmong("prompt_only", scene.model->activeSettings(scene, environment), &SettingSpec::key);
    return scene.model == "transformer" || (scene.model == "self-attention" && variant != VariantKind::Experts) ||
           (scene.model == "vectors" && variant <= VariantKind::Window);
}

void setVariant(Scene& scene, VariantKind variant, bool used)
{
    if (used == usesVariant(scene, variant))
        return;
    Mask& mask = scene.attention.mask;
    if (variant == VariantKind::Tiles || variant == VariantKind::Linear)
        std::erase_if(scene.settings, [&](const auto& entry) {
            return groupOf(entry.first) == (variant == VariantKind::Tiles ? "tile" : "linear");
        });
    if (variant == VariantKind::Tiles && used)
        scene.settings["tile"] = 2;
    else if (variant == VariantKind::Linear && used)
        scene.settings["linear"] = mask.causal = true;
    else if (variant == VariantKind::Window)
        std::tie(mask.sliding, mask.keepFirst) = std::pair(!used ? 0 : scene.model == "trained" ? 8 : 2, 0);
    else if (variant == VariantKind::Sinks)
        scene.put("sinks", used ? std::optional(Matrix(1, scene.setting("heads", 1))) : std::nullopt);
    else if (variant == VariantKind::Latent)
        setLatent(scene, used);
    else if (variant == VariantKind::Experts)
        setExperts(scene, used);
    scene.imported = {};
    markHandSet(scene);
}

std::vector<SettingSpec> variantSettings(const Scene& scene)
{
    std::vector<SettingSpec> settings;
    if (usesVariant(scene, VariantKind::Tiles))
        settings.push_back({"tile", say("keys in a tile"), 2, 1, limits::words, true});
    if (const int experts = expertCount(scene); experts > 0)
        settings.push_back({"active", say("active experts"), std::min(2, experts), 1, experts, true});
    if (scene.settings.contains("linear"))
        settings.insert(
            settings.end(),
            {{"linear", say("linear attention"), false, 0, 0, true},
             choiceSetting("linear.rule", say("rule"), {term("rule", "sum"), term("rule", "delta")}, true),
             {"linear.decay", say("decay γ"), 1.0, 0, 1, true, 0.1},
             {"linear.beta", say("strength β"), 1.0, 0, 2, scene.setting<std::string>("linear.rule") == "delta", 0.1}});
    return settings;
}

AttentionOptions attentionOf(const Scene& scene)
{
    AttentionOptions options = scene.attention;
    options.tile = scene.setting("tile", 0);
    const std::span<const double> sinks = scene.numbers("sinks").values();
    options.sinks.assign(sinks.begin(), sinks.end());
    if (scene.setting<bool>("linear"))
        options.linear = LinearRule{scene.setting<std::string>("linear.rule") == "delta",
                                    scene.setting("linear.decay", 1.0), scene.setting("linear.beta", 1.0)};
    return options;
}

void checkVariants(const Scene& scene)
{
    if (usesVariant(scene, VariantKind::Latent) && scene.setting<bool>("rotary"))
        refuse("Wlatent does not go with rotary: a key that is rotated by its position cannot be folded back into the "
               "short vector, which is why DeepSeek keeps a small rotated key beside it");
    if (!usesVariant(scene, VariantKind::Tiles) && !usesVariant(scene, VariantKind::Sinks) &&
        !usesVariant(scene, VariantKind::Linear))
        return;
    const AttentionOptions options = attentionOf(scene);
    if (options.linear)
        return checkLinear(scene, options, *options.linear);
    if (!options.sinks.empty() && sizeOf(options.sinks) != scene.setting("heads", 1))
        refuse("sinks has {numbers} numbers, but needs one for each head, and heads is {heads}", options.sinks.size(),
               scene.setting("heads", 1));
    if (options.normalizer.kind != Normalizer::Kind::Softmax || options.window.kind == Window::Kind::Predicted)
        throw Error(options.tile > 0 ? say("tile needs plain softmax: only its sums of exp can be rescaled when a "
                                           "later tile brings a larger score")
                                     : say("sinks need plain softmax: a sink is one more term in its sum"));
}

} // namespace attnlab
