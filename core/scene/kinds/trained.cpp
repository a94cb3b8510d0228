#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/files/pixel_text.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/pretrained/picture_reader.h"
#include "core/models/recurrent/translator.h"
#include "core/models/storage/model_identity.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/kinds.h"
#include "core/scene/kinds/recorded.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/text/tokenizers/chat_form.h"

// A text through a trained model, which owns the score and all the parameters.

namespace attnlab {
namespace {

const ModelLibrary& libraryOf(const Environment& environment)
{
    static const ModelLibrary onlyPaths;
    return environment.models != nullptr ? *environment.models : onlyPaths;
}

/// Has a problem if the model has gone missing; evaluating the scene says why.
ModelInfo currentModel(const Scene& scene, const Environment& environment)
{
    try {
        return libraryOf(environment).describe(scene.setting<std::string>("weights"));
    } catch (const Error& error) {
        return {.problem = error.what()};
    }
}

Work<OpenedModel> modelOf(const Scene& scene, const ModelLibrary& library)
{
    const auto name = scene.setting<std::string>("weights");
    OpenedModel opened;
    try {
        Work<OpenedModel> opening = library.open(name);
        opened = co_await opening;
    } catch (const Error& error) {
        throw ModelUnavailable(error.what(), name, false);
    }
    if (const auto saved = scene.setting<std::string>(modelChecksumKey);
        !saved.empty() && saved != checksumOf(opened.info.path))
        throw ModelUnavailable(say("The model {name} here is not the one that this scene was saved with. Put that one "
                                   "beside the saved file, or choose a model again.",
                                   inQuotes(withoutFolders(name))),
                               name, true);
    co_return opened;
}

/// Ablations and the sliding window stay: they belong to the model, whatever the text.
void clearWhatIfsOfText(Scene& scene)
{
    scene.forced = {};
    scene.settings.erase("target");
    scene.attention.mask = {.sliding = scene.attention.mask.sliding, .keepFirst = scene.attention.mask.keepFirst};
    scene.attention.bias = {};
}

void clearWhatIfs(Scene& scene)
{
    clearWhatIfsOfText(scene);
    scene.settings.erase("heads_off");
    scene.settings.erase("sublayers_off");
    scene.attention.mask = {};
}

const TrainedAdapter& adapterFor(ModelKind kind)
{
    return kind == ModelKind::Translator   ? translatorAdapter
           : kind == ModelKind::Classifier ? classifierAdapter
                                           : transformerAdapter;
}

class TrainedSceneModel : public SceneModel {
public:
    std::string name() const override { return "trained"; }
    bool scoreIsInScene() const override { return false; }

    std::vector<Scene> starters() const override
    {
        std::vector<Scene> scenes{trainedScene("en-fr-general", "I have a black cat."),
                                  trainedScene("reviews-han", "The fabric is lovely. It runs a little small.")};
        scenes[0].title = say("A sentence for a translator");
        scenes[1].title = say("A review for the classifier");
        return scenes;
    }

    SceneLayout layout(const Scene& scene) const override
    {
        SceneLayout layout{.settings = {{"weights", say("model"), std::string(), 0, 0, true},
                                        {modelChecksumKey, say("model’s checksum"), std::string()},
                                        {"text", say("text"), std::string(), 0, 0, true},
                                        {"chat_form", say("chat form"), false, 0, 0, true},
                                        {"pixels", say("picture"), std::string()},
                                        {"target", say("forced output"), std::string(), 0, 0, true},
                                        {"beam", say("beam"), 1, 1, Translator::widestBeam, true},
                                        {"max_steps", say("step limit (0: by length)"), 0, 0, limits::words},
                                        {"heads_off", say("ablated heads"), std::string()},
                                        {"sublayers_off", say("ablated sublayers"), std::string()},
                                        {"prompt_only", say("generate nothing"), false, 0, 0, true},
                                        {"merge_words", say("merge subwords"), false, 0, 0, true}}};
        std::ranges::move(samplingSettings(scene, true), std::back_inserter(layout.settings));
        return layout;
    }

    std::vector<SettingSpec> activeSettings(const Scene& scene, const Environment& environment) const override
    {
        std::vector<SettingSpec> settings = SceneModel::activeSettings(scene, environment);
        const ModelInfo model = currentModel(scene, environment);
        std::set<std::string> heeded = adapterFor(model.kind).settings(model);
        if (!model.problem.empty() && !scene.imported.stacks().empty()) // a recorded result follows none of them
            heeded.clear();
        heeded.insert("weights");
        if (!scene.settings.contains("pixels"))
            heeded.insert("text");
        if (scene.setting<bool>("sampling"))
            heeded.erase("beam");
        std::erase_if(settings, [&](const SettingSpec& spec) { return !heeded.contains(groupOf(spec.key)); });
        return settings;
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        for (const char* key : {"weights", "text"})
            if (!scene.settings.contains(key) && (key != std::string("text") || !scene.settings.contains("pixels")))
                refuse("a trained scene needs {key}", inQuotes(key));
        if (samplingOf(scene) && scene.setting("beam", 1) > 1)
            refuse("sampling draws one token at a time, so it cannot go with a beam of {beam}",
                   scene.setting("beam", 1));
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment environment) const override
    {
        const auto name = scene->setting<std::string>("weights");
        const std::string title = scene->settings.contains("pixels")
                                      ? say("A picture")
                                      : shortened(trimmed(scene->setting<std::string>("text")), 80);
        if (!scene->imported.stacks().empty() && !currentModel(*scene, environment).problem.empty()) {
            Work<Trace> recording = recordedTrace(scene);
            Trace recorded = co_await recording;
            recorded.title = title;
            recorded.origin = recorded.sites.back().skippedLayers > 0 ? term("origin", "some layers, recorded")
                                                                      : term("origin", "recorded");
            recorded.notice = say("Recorded from {name}, which is not on this machine.", withoutFolders(name));
            if (const SuggestedModel* missing = libraryOf(environment).missing(name)) {
                recorded.missingModel = name;
                recorded.remedy = {say("Fetch it ({megabytes} MB)", missing->megabytes)};
            }
            co_return recorded;
        }
        Work<OpenedModel> opening = modelOf(*scene, libraryOf(environment));
        const OpenedModel opened = co_await opening;
        Trace trace = co_await adapterFor(opened.info.kind).trace(scene, opened.model);
        trace.notice = trimmed(opened.notice + " " + trace.notice);

        trace.title = title;
        trace.origin = termOf(Origin::Trained);
        trace.model = std::filesystem::path(name).filename().string() + ": " + opened.info.description();
        co_return trace;
    }

    /// What-ifs name places in one text as one model splits it.
    void settingChanged(Scene& scene, const std::string& key, const Scene& /*before*/) const override
    {
        scene.imported = {};
        if (key == "weights") {
            clearWhatIfs(scene);
            scene.settings.erase(modelChecksumKey);
            scene.settings.erase("prompt_only");
            scene.settings.erase("chat_form");
        }
        if (groupOf(key) == "sampling")
            scene.settings.erase("beam");
        if (key == "text") {
            clearWhatIfsOfText(scene);
            scene.title = scene.source = "";
        }
        if (key == "target" || key == "chat_form")
            scene.forced.words.clear();
    }

    std::vector<SettingChoice> settingChoices(const Scene& scene, const std::string& key,
                                              const Environment& environment) const override
    {
        if (key != "weights")
            return {};
        std::vector<SettingChoice> choices;
        const bool picture = scene.settings.contains("pixels");
        for (const ModelInfo& model : libraryOf(environment).list())
            if (model.readsPictures == picture)
                choices.push_back({{model.name}, model.problem.empty() ? model.description() : say("damaged")});
        for (const SuggestedModel& model : suggestedModels())
            if (model.readsPictures == picture && !isAmong(Term{model.name}, choices, &SettingChoice::value))
                choices.push_back(
                    {{model.name},
                     say("{description} ({megabytes} MB to fetch)", say(model.description), model.megabytes)});
        return choices;
    }

    void settingChosen(Scene& scene, const std::string& key, const Environment& environment) const override
    {
        if (key == "weights" && startsInChatForm(scene.setting<std::string>(key), environment))
            scene.settings["chat_form"] = true;
    }

    std::vector<SceneAction> actions(const Scene& scene) const override
    {
        Scene plain = scene;
        clearWhatIfs(plain);
        return plain == scene ? std::vector<SceneAction>()
                              : std::vector<SceneAction>{{say("Clear what-ifs"), clearWhatIfs}};
    }

    std::vector<ScoreChoice> scoreChoices(const Scene& scene, const Environment& environment) const override
    {
        const ModelInfo model = currentModel(scene, environment);
        if (model.name.empty())
            return {};
        return adapterFor(model.kind).scoreChoices(model, libraryOf(environment));
    }

    void chooseScore(Scene& scene, ScoreKind kind, const Environment& environment) const override
    {
        const ModelLibrary& library = libraryOf(environment);
        const ModelInfo current = library.describe(scene.setting<std::string>("weights"));
        const ModelInfo next = adapterFor(current.kind).withScore(current, kind->name, library);
        if (next.name == current.name)
            return;
        scene.imported = {};
        scene.settings.erase(modelChecksumKey);
        scene.settings["weights"] = next.name; // models of one task share their vocabularies, so what-ifs still fit
        scene.title.clear();                   // it may describe the other model
    }
};

} // namespace

constinit const SceneModel& trainedModel = TrainedSceneModel();

Scene pictureScene(const std::string& model, const Pixels& picture, const Environment& environment)
{
    const ModelInfo info = libraryOf(environment).describe(model);
    if (!info.problem.empty())
        throw Error(info.problem);
    if (!info.readsPictures)
        refuse("{model}: this model reads a text, not a picture", model);
    return {.origin = Origin::Trained,
            .model = "trained",
            .settings = {{"weights", model}, {"pixels", pixelText(PictureReader::of(info.path).resized(picture))}}};
}

ModelUnavailable::ModelUnavailable(const std::string& message, const std::string& model, bool isAnother)
    : Error(message), forOthers(say("This needs the model {model}.", inQuotes(withoutFolders(model)))),
      isAnother(isAnother)
{
}

void noteOwnModel(Scene& scene, const Environment& environment)
{
    if (const auto path = libraryOf(environment).ownModel(scene.setting<std::string>("weights")))
        scene.settings.try_emplace(modelChecksumKey, checksumOf(*path));
}

void useModel(Scene& scene, const std::string& model)
{
    setSetting(scene, "weights", model);
    scene.settings.erase(modelChecksumKey);
}

std::string missingModel(const Scene& scene, const Environment& environment)
{
    const auto name = scene.setting<std::string>("weights");
    return scene.imported.stacks().empty() && libraryOf(environment).missing(name) != nullptr ? name : "";
}

bool startsInChatForm(const std::string& model, const Environment& environment)
{
    const SuggestedModel* missing = libraryOf(environment).missing(model);
    const ModelInfo info = currentModel(trainedScene(model, ""), environment);
    return missing != nullptr ? missing->chats : info.chats && ChatForm::of(info.path).problem.empty();
}

Scene trainedScene(const std::string& model, const std::string& text)
{
    return {.origin = Origin::Trained, .model = "trained", .settings = {{"weights", model}, {"text", text}}};
}

} // namespace attnlab
