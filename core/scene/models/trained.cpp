#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/translator.h"
#include "core/scene/models/trained_traces.h"
#include "core/scene/models/units.h"

// A text through a trained model, which owns the score and all the parameters.

namespace attnlab {
namespace {

const ModelLibrary& libraryOf(const Environment& environment)
{
    static const ModelLibrary onlyPaths;
    return environment.models != nullptr ? *environment.models : onlyPaths;
}

/// Nothing if the model has gone missing; evaluating the scene says why.
std::optional<ModelInfo> currentModel(const Scene& scene, const Environment& environment)
{
    try {
        return libraryOf(environment).describe(scene.setting<std::string>("weights"));
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Of the translators with this score, one for the same task if there is one.
std::optional<ModelInfo> modelWithScore(const std::vector<ModelInfo>& models, const std::string& kind,
                                        const std::string& task)
{
    std::optional<ModelInfo> best;
    for (const ModelInfo& model : models)
        if (model.problem.empty() && model.score == kind && (!best || (model.task == task && best->task != task)))
            best = model;
    return best;
}

std::string untrainedScore(const std::string& kind)
{
    return fmt::format("No model was trained with the {0} score. Train one with “Train live” in the menu, or "
                       "with attnlab train --score {0}.",
                       kind);
}

void clearWhatIfs(Scene& scene)
{
    scene.forced = {};
    scene.settings.erase("target");
    scene.settings.erase("heads_off");
    scene.attention.mask = {};
    scene.attention.bias = {};
}

bool settingApplies(const std::string& key, const std::optional<ModelInfo>& model)
{
    const ModelKind kind = model ? model->kind : ModelKind::Translator;
    if (key == "heads_off" || key == "merge_words")
        return kind == ModelKind::Pretrained;
    if (key == "max_steps" && model && model->writes)
        return true;
    return key == "weights" || key == "text" || kind == ModelKind::Translator;
}

Trace traceThrough(const TrainedModel& model, const std::shared_ptr<const Scene>& scene, const std::stop_token& stop)
{
    if (const auto* translator = std::get_if<std::shared_ptr<const Translator>>(&model))
        return translatorTrace(scene, *translator, stop);
    if (const auto* transformer = std::get_if<std::shared_ptr<const Transformer>>(&model))
        return pretrainedTrace(*scene, *transformer, stop);
    return classifierTrace(scene, std::get<std::shared_ptr<const Classifier>>(model), stop);
}

class TrainedSceneModel : public SceneModel {
public:
    std::string name() const override { return "trained"; }
    bool scoreIsInScene() const override { return false; }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {.settings = {{"weights", "model", std::string(), 0, 0, true},
                             {"text", "text", std::string(), 0, 0, true},
                             {"target", "forced output", std::string(), 0, 0, true},
                             {"beam", "beam", 1, 1, Translator::widestBeam, true},
                             {"max_steps", "step limit (0: by length)", 0, 0, limits::words},
                             {"heads_off", "heads switched off", std::string()},
                             {"merge_words", "merge pieces into words", false, 0, 0, true}}};
    }

    std::vector<SettingSpec> activeSettings(const Scene& scene, const Environment& environment) const override
    {
        std::vector<SettingSpec> settings = layout(scene).settings;
        const std::optional<ModelInfo> model = currentModel(scene, environment);
        std::erase_if(settings, [&](const SettingSpec& spec) { return !settingApplies(spec.key, model); });
        return settings;
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        for (const char* key : {"weights", "text"})
            if (!scene.settings.contains(key))
                refuse("a trained scene needs {}", inQuotes(key));
    }

    Trace evaluate(const std::shared_ptr<const Scene>& scene, const Environment& environment) const override
    {
        const auto name = scene->setting<std::string>("weights");
        Trace trace = traceThrough(libraryOf(environment).load(name), scene, environment.stop);
        trace.title = shortened(trimmed(scene->setting<std::string>("text")), 80);
        trace.origin = "trained";
        trace.model = std::filesystem::path(name).filename().string() + ": " +
                      libraryOf(environment).describe(name).description();
        return trace;
    }

    /// What-ifs name places in one text as one model splits it.
    void settingChanged(Scene& scene, const std::string& key) const override
    {
        if (key == "weights")
            clearWhatIfs(scene);
        if (key == "text") {
            auto headsOff = scene.settings.extract("heads_off"); // these belong to the model, whatever the text
            clearWhatIfs(scene);
            scene.settings.insert(std::move(headsOff));
            scene.title = scene.source = "";
        }
        if (key == "target")
            scene.forced.words.clear();
    }

    std::vector<SettingChoice> settingChoices(const std::string& key, const Environment& environment) const override
    {
        if (key != "weights")
            return {};
        std::vector<SettingChoice> choices;
        for (const ModelInfo& model : libraryOf(environment).list())
            choices.push_back({model.name, model.problem.empty() ? model.description() : "damaged"});
        for (const SuggestedModel& model : suggestedModels())
            if (std::none_of(choices.begin(), choices.end(),
                             [&](const SettingChoice& c) { return c.value == model.name; }))
                choices.push_back({model.name,
                                   fmt::format("{} ({} MB to download)", model.description, model.megabytes),
                                   model.absenceNote(), model.downloadCommand()});
        return choices;
    }

    std::vector<SceneAction> actions(const Scene& scene) const override
    {
        Scene plain = scene;
        clearWhatIfs(plain);
        return plain == scene ? std::vector<SceneAction>() : std::vector<SceneAction>{{"Clear what-ifs", clearWhatIfs}};
    }

    std::vector<ScoreChoice> scoreChoices(const Scene& scene, const Environment& environment) const override
    {
        const std::optional<ModelInfo> current = currentModel(scene, environment);
        if (!current || current->kind != ModelKind::Translator)
            return {};
        const std::vector<ModelInfo> models = libraryOf(environment).list();
        std::vector<ScoreChoice> choices;
        for (const ScoreFunction& function : scoreFunctions()) {
            const bool chosen = function.kind == current->score;
            choices.push_back(
                {function.kind, chosen,
                 chosen || modelWithScore(models, function.kind, current->task) ? "" : untrainedScore(function.kind)});
        }
        return choices;
    }

    void chooseScore(Scene& scene, const std::string& kind, const Environment& environment) const override
    {
        const ModelLibrary& library = libraryOf(environment);
        const ModelInfo current = library.describe(scene.setting<std::string>("weights"));
        if (current.kind != ModelKind::Translator)
            refuse("only a recurrent translator has other scores");
        if (current.score == kind)
            return;
        const std::optional<ModelInfo> next = modelWithScore(library.list(), kind, current.task);
        if (!next)
            throw Error(untrainedScore(kind));
        // Models of one task share their vocabularies, so the what-ifs still fit.
        if (next->task != current.task)
            clearWhatIfs(scene);
        scene.settings["weights"] = next->name;
        scene.title.clear(); // it may describe the other model
    }
};

} // namespace

const SceneModel& trainedModel()
{
    static const TrainedSceneModel model;
    return model;
}

Scene trainedScene(const std::string& model, const std::string& text)
{
    return {.origin = Origin::Trained, .model = "trained", .settings = {{"weights", model}, {"text", text}}};
}

} // namespace attnlab
