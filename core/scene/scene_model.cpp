#include "core/scene/scene_model.h"

#include "core/base/names.h"
#include "core/scene/goal.h"
#include "core/scene/variants.h"
#include "core/trace/score_text.h"

namespace attnlab {
namespace {

void checkLimits(const InputSpec& spec, const Sizes& sizes)
{
    for (const Extent* extent : {&spec.shape.rows, &spec.shape.cols})
        for (const Axis& axis : *extent) {
            const int size = sizes.of(axis);
            if (size > axis.limit())
                refuse("{key}: the {axis} is {size}, past the limit of {limit}", spec.key, say(axis.name), size,
                       axis.limit());
            if (size == 0 && !axis.countsWords)
                refuse("{key}: the {axis} is 0, but must be at least 1", spec.key, say(axis.name));
        }
}

void fitInput(const Scene& scene, const InputSpec& spec, Sizes& sizes)
{
    const Matrix* numbers = scene.find(spec.key);
    if (numbers == nullptr && !spec.initial)
        refuse("a {name} scene needs {key}", scene.model->name(), inQuotes(spec.key));
    if (numbers == nullptr)
        return;
    sizes.fit(spec.key, numbers->rows(), spec.kind == InputSpec::Kind::Words ? 1 : numbers->cols(), spec.shape);
    checkLimits(spec, sizes);
    if (spec.kind != InputSpec::Kind::Parameter)
        if (const int labels = sizeOf(scene.inputs.at(spec.key).labels); labels > 0 && labels != numbers->rows())
            refuse("{key} has {labels} labels for {rows} rows", spec.key, labels, numbers->rows());
}

void addOptionInputs(const Scene& scene, SceneLayout& layout)
{
    const ScoreKind kind = scene.attention.score.kind;
    for (const ParameterSpec& parameter : kind->parameters) {
        InputSpec& spec = layout.inputs.emplace_back(parameterInput(
            scorePrefix + parameter.name, say(scoreText(kind).parameters.at(parameter.name)), parameter.shape));
        if (parameter.initial != nullptr)
            spec.initial = [parameter](const Scene&, const Sizes& sizes) {
                return Matrix(1, sizes.total(parameter.shape.cols), parameter.initial(sizes));
            };
    }
    if (scene.attention.window.kind == Window::Kind::Predicted) {
        const Extent width{axis::centreWidth};
        layout.inputs.push_back(
            parameterInput("window.Wp", say("predicts the window’s centre"), {{axis::queryWidth}, width}));
        layout.inputs.push_back(parameterInput("window.vp", say("predicts the window’s centre"), {{}, width}));
    }
    const Axis rows = layout.queryAxis.exists() ? layout.queryAxis : Axis{phrase("number of steps with a bias"), true};
    layout.inputs.push_back({.key = "bias",
                             .description = say("added to each query’s scores"),
                             .shape = {{rows}, {layout.keyAxis}},
                             .initial = [rows, cols = layout.keyAxis](const Scene&, const Sizes& sizes) {
                                 return Matrix(sizes.has(rows) ? sizes.of(rows) : std::max(sizes.of(cols), 1),
                                               sizes.of(cols));
                             }});
}

Origin originOf(const Scene& scene)
{
    return scene.attention.score.random ? Origin::Random : scene.origin;
}

/// For weights that can leave the range from 0 to 1.
void fitWeightScale(Trace& trace)
{
    for (const Site& site : trace.sites)
        for (int row = 0; row < site.numbers.rows(); ++row)
            for (const double weight : site.numbers.weightsOf(row))
                if (weight < -1e-9 || weight > 1 + 1e-9)
                    trace.weightScale = {std::min(trace.weightScale.low, weight),
                                         std::max(trace.weightScale.high, weight)};
}

std::string creditOf(const Scene& scene)
{
    const Origin origin = originOf(scene);
    return scene.source.empty()          ? ""
           : origin == Origin::Published ? say("Numbers from {source}", scene.source)
           : origin == Origin::Imported  ? say("From {source}", scene.source)
           : scene.source == fittedSource
               ? say("The numbers are a fit to the links that were asked for, not learned from language")
               : say("After {source}", scene.source);
}

} // namespace

Term InputSpec::asTerm() const
{
    static const std::vector<Term> inWords{
        term("value", "queries"), term("value", "keys"),   term("value", "values"), term("value", "inputs"),
        term("value", "memory"),  term("value", "states"), term("value", "words"),  term("value", "embeddings"),
        term("value", "prompt"),  term("value", "bias"),   term("value", "scale"),  term("value", "strength"),
        term("value", "sinks")};
    const int found = indexOf(inWords, name(), &Term::name);
    return found < 0 ? Term{name()} : inWords[found];
}

InputSpec parameterInput(const std::string& key, const std::string& description, const Shape& shape)
{
    return {.key = key, .description = description, .shape = shape};
}

SettingSpec choiceSetting(const char* key, const std::string& title, const std::vector<Term>& choices, bool prominent)
{
    return {.key = key, .title = title, .fallback = choices[0].name, .prominent = prominent, .choices = choices};
}

const InputSpec& SceneLayout::input(const std::string& key) const
{
    const auto found = std::ranges::find(inputs, key, &InputSpec::key);
    if (found == inputs.end())
        refuse("the scene has no input {key}", inQuotes(key));
    return *found;
}

std::vector<SettingSpec> SceneModel::activeSettings(const Scene& scene, const Environment& /*environment*/) const
{
    std::vector<SettingSpec> settings = layout(scene).settings;
    std::erase_if(settings, [&](const SettingSpec& spec) {
        return groupOf(spec.key) != spec.key && !scene.setting<bool>(groupOf(spec.key));
    });
    return settings;
}

std::vector<ScoreChoice> SceneModel::scoreChoices(const Scene& scene, const Environment& /*environment*/) const
{
    if (!scoreIsInScene())
        return {};
    return collect(scoreFunctions(), [&](ScoreKind kind) {
        return ScoreChoice{kind, kind == scene.attention.score.kind};
    });
}

void SceneModel::chooseScore(Scene& scene, ScoreKind kind, const Environment& /*environment*/) const
{
    if (!scoreIsInScene())
        refuse("this scene has no attention, so it has no score");
    Score& current = scene.attention.score;
    std::vector<Score>& others = scene.otherScores;
    if (kind == current.kind)
        return;
    if (!current.parameters.empty())
        others.push_back(current);
    if (const auto kept = std::ranges::find(others, kind, &Score::kind); kept != others.end()) {
        current = *kept;
        others.erase(kept);
    } else {
        const Sizes sizes = modelSizes(scene);
        current = attnlab::defaultScore(kind, sizes.of(axis::queryWidth), sizes.of(axis::keyWidth), others);
    }
    // One order, so that going to another score and back gives an equal scene.
    std::ranges::sort(others, {}, &Score::kind);
}

SceneKind::SceneKind(const std::string& name)
    : m_model(sceneModels()[choiceIndex(say("model"), name, collect(sceneModels(), &SceneModel::name))])
{
}

SceneLayout layoutOf(const Scene& scene)
{
    SceneLayout layout = scene.model->layout(scene);
    if (scene.model->scoreIsInScene())
        addOptionInputs(scene, layout);
    return layout;
}

Sizes modelSizes(const Scene& scene)
{
    const SceneLayout layout = scene.model->layout(scene);
    for (const SettingSpec& spec : layout.settings)
        if (const int* fallback = std::get_if<int>(&spec.fallback))
            if (const int value = scene.setting(spec.key, *fallback); value < spec.least || value > spec.most)
                refuse("{key} is {value}, but must be from {least} to the limit of {limit}", spec.key, value,
                       spec.least, spec.most);
    Sizes sizes;
    for (const InputSpec& spec : layout.inputs)
        fitInput(scene, spec, sizes);
    scene.model->finishSizes(scene, sizes);
    return sizes;
}

Sizes checkScene(const Scene& scene)
{
    Sizes sizes = modelSizes(scene);
    if (!scene.model->scoreIsInScene())
        return sizes;
    const int queryWidth = sizes.of(axis::queryWidth);
    const int keyWidth = sizes.of(axis::keyWidth);
    within("score", [&] { checkParameters(scene.attention.score, queryWidth, keyWidth); });
    for (const Score& other : scene.otherScores)
        within("other_scores, " + other.kind->name, [&] { checkParameters(other, queryWidth, keyWidth); });

    SceneLayout options = scene.model->layout(scene);
    options.inputs.clear();
    addOptionInputs(scene, options);
    for (const InputSpec& spec : options.inputs)
        fitInput(scene, spec, sizes);
    const Mask& mask = scene.attention.mask;
    mask.check(sizes.of(options.keyAxis));
    if (mask.blocked.rows() > 0 && options.queryAxis.exists())
        sizes.fit("mask.blocked", mask.blocked.rows(), mask.blocked.cols(), {{options.queryAxis}, {options.keyAxis}});
    scene.attention.window.check(queryWidth);
    checkVariants(scene);
    checkGoal(scene);
    return sizes;
}

Work<Trace> evaluation(std::shared_ptr<const Scene> scene, Environment environment)
{
    checkScene(*scene);
    Trace trace = co_await scene->model->evaluate(scene, environment);
    if (scene->goal.any())
        co_await addBackwardPass(trace, scene);
    if (scene->setting<std::string>("linear.rule") == "delta")
        fitWeightScale(trace);
    if (!scene->title.empty())
        trace.title = scene->title;
    trace.credit = trace.model.empty() ? creditOf(*scene) : trace.model;
    if (trace.origin.name.empty())
        trace.origin = termOf(originOf(*scene));
    co_return trace;
}

Trace evaluate(const Scene& scene, const Environment& environment)
{
    return evaluation(std::make_shared<const Scene>(scene), environment).finish();
}

} // namespace attnlab
