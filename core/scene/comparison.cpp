#include "core/scene/comparison.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/models/storage/model_identity.h"
#include "core/scene/edits.h"
#include "core/trace/score_text.h"

namespace attnlab {
namespace {

std::string normalizerPhrase(const Normalizer& normalizer)
{
    return normalizer.usesTemperature() && normalizer.temperature != 1
               ? say("{normalizer} at T = {temperature:.3g}", normalizerLabel(normalizer), normalizer.temperature)
               : normalizerLabel(normalizer);
}

std::string maskPhrase(const Mask& mask)
{
    if (!mask.any())
        return say("no mask");
    if (!mask.blocked.empty())
        return say("blocked cells");
    if (mask.padding.empty())
        return say("causal mask");
    return mask.causal
               ? say(plural("causal, {count} token blocked", "causal, {count} tokens blocked"), sizeOf(mask.padding))
               : say(plural("{count} token blocked", "{count} tokens blocked"), sizeOf(mask.padding));
}

std::string windowPhrase(const Window& window)
{
    return window.kind == Window::Kind::None
               ? say("no window")
               : fmt::format("{}, D = {}", windowNames[static_cast<int>(window.kind)], window.radius);
}

std::string settingPhrase(const Scene& scene, const SettingSpec& spec)
{
    const auto found = scene.settings.find(spec.key);
    const Setting& value = found == scene.settings.end() ? spec.fallback : found->second;
    if (const bool* on = std::get_if<bool>(&value))
        return *on ? spec.title : say("without “{setting}”", spec.title);
    if (const int* number = std::get_if<int>(&value))
        return fmt::format("{} {}", spec.title, *number);
    if (const double* number = std::get_if<double>(&value))
        return spec.title + " " + withDecimalMark(fmt::format("{:g}", *number));
    const auto& text = std::get<std::string>(value);
    if (const int choice = indexOf(spec.choices, text, &Term::name); choice >= 0)
        return spec.choices[choice].label();
    return text.empty() ? say("no {setting}", spec.title)
                        : shortened(spec.key == "weights" ? withoutFolders(text) : text, 40);
}

/// What `scene` has where `other` has something else. Numbers are said to have changed only in B.
std::string whatDiffers(const Scene& scene, const Scene& other, bool isLater)
{
    if (scene.model != other.model || (scene.title != other.title && !scene.title.empty()))
        return scene.title.empty() ? scene.model->name() : scene.title;
    std::vector<std::string> parts;
    const auto add = [&](const std::string& own, const std::string& others) {
        if (own != others)
            parts.push_back(own);
    };
    const AttentionOptions& a = scene.attention;
    const AttentionOptions& b = other.attention;
    for (const SettingSpec& spec : layoutOf(scene).settings)
        if (spec.key != modelChecksumKey)
            add(settingPhrase(scene, spec), settingPhrase(other, spec));
    add(scoreLabel(a.score.kind), scoreLabel(b.score.kind));
    add(normalizerPhrase(a.normalizer), normalizerPhrase(b.normalizer));
    add(windowPhrase(a.window), windowPhrase(b.window));
    if (a.mask != b.mask)
        parts.push_back(maskPhrase(a.mask));
    if (scene.forced != other.forced)
        parts.emplace_back(scene.forced == Forced() ? say("not forced") : say("forced"));
    for (const InputSpec& spec : layoutOf(scene).inputs)
        if (isLater && (a.score.kind == b.score.kind || !spec.key.starts_with(scorePrefix)) &&
            scene.numbers(spec.key) != other.numbers(spec.key))
            parts.push_back(other.find(spec.key) == nullptr ? say("with {name}", spec.asTerm().label())
                                                            : say("{name} changed", spec.asTerm().label()));
    if (parts.empty())
        return !isLater ? say("as pinned") : scene == other ? say("no change yet") : say("changed");
    return listed(parts);
}

/// A transformer's cross-attention is the recurrent translator's attention.
int twinStage(const Stage& stage, const Step& twin)
{
    if (const int same = twin.stageIndex(stage); same >= 0 || stage.group == StageGroup::Attention)
        return same;
    return twin.stageNamed(stage.name(), "cross/");
}

Work<> computeVariant(Variant& variant, std::shared_ptr<const Scene> scene, Environment environment)
{
    try {
        variant.trace = std::make_shared<const Trace>(co_await evaluation(scene, environment));
    } catch (const ModelUnavailable& error) {
        variant.problem = error.forOthers;
    } catch (const Error& error) {
        variant.problem = error.what();
    }
}

} // namespace

Work<Comparison> comparing(CompareWith with, std::shared_ptr<const Scene> scene, std::shared_ptr<const Trace> trace,
                           Environment environment)
{
    Comparison result{.isPair = !with.allScores};
    if (result.isPair) {
        result.variants = {{"A: " + whatDiffers(*with.pinned, *scene, false), with.pinnedTrace},
                           {"B: " + whatDiffers(*scene, *with.pinned, true), trace, {}, true}};
        if (!with.pinnedTrace)
            co_await computeVariant(result.variants[0], with.pinned, environment);
        co_return result;
    }
    const std::vector<ScoreChoice> choices = scene->model->scoreChoices(*scene, environment);
    for (const ScoreChoice& choice : choices) {
        result.variants.push_back(
            {scoreLabel(choice.kind), choice.chosen ? trace : nullptr, choice.obstacle, choice.chosen});
        if (choice.chosen || !choice.obstacle.empty())
            continue;
        const auto rescored = std::make_shared<Scene>(*scene);
        chooseScore(*rescored, choice.kind, environment);
        co_await computeVariant(result.variants.back(), rescored, environment);
    }
    co_return result;
}

Playhead matchingPlayhead(const Walk& walk, Playhead playhead, const Walk& other)
{
    if (playhead.stage < 0 || other.steps.empty())
        return {};
    const Step& step = walk.steps[playhead.step];
    const auto sameRow = [&](const Step& candidate) {
        return candidate.row == step.row && (candidate.labelStage < 0) == (step.labelStage < 0);
    };
    auto earlier = std::count_if(walk.steps.begin(), walk.steps.begin() + playhead.step, sameRow);
    const auto twin =
        std::ranges::find_if(other.steps, [&](const Step& candidate) { return sameRow(candidate) && earlier-- == 0; });
    const bool reading = step.labelStage < 0 && other.steps.back().labelStage >= 0; // and the other is still to write
    if (twin == other.steps.end() && (playhead.step == 0 || reading))
        return {};
    if (twin == other.steps.end() || positionOf(walk, playhead) == lastPosition(walk))
        return playheadAt(other, lastPosition(other));
    const int index = static_cast<int>(twin - other.steps.begin());
    if (playhead.stage + 1 == sizeOf(step.stages))
        return {index, sizeOf(twin->stages) - 1};
    // A stage that the other lacks, such as a mask, holds it at the stage before.
    for (int stage = playhead.stage; stage >= 0; --stage)
        if (const int same = twinStage(step.stages[stage], *twin); same >= 0)
            return {index, same};
    return {index, 0};
}

bool axesAgree(const Site& a, const Site& b)
{
    return a.queries.labels == b.queries.labels && a.keys.labels == b.keys.labels;
}

} // namespace attnlab
