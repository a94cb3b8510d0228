#pragma once

#include "core/base/work.h"
#include "core/scene/scene.h"
#include "core/trace/trace.h"

namespace attnlab {

class ModelLibrary;
struct Graph;

/// What evaluating a scene needs from outside it.
struct Environment {
    ModelLibrary* models = nullptr;
};

/// A scene's model is missing, damaged, or another than the one that it was saved with. The message may name folders.
class ModelUnavailable : public Error {
public:
    ModelUnavailable(const std::string& message, const std::string& model, bool isAnother);

    std::string forOthers; ///< the model's name alone, for a hand-out
    bool isAnother;
};

/// The source of an example that was made to order, as its file has it.
constexpr const char* fittedSource = "a fit to the links that were asked for, not learned from language";

struct InputSpec {
    enum class Kind { Table, Parameter, Words };

    std::string key;
    std::string description;
    Kind kind = Kind::Parameter;
    Shape shape;
    Role role = Role::Parameter;
    std::string labelPrefix;                                   ///< for rows without labels
    std::function<Matrix(const Scene&, const Sizes&)> initial; ///< only an optional input has one
    bool derivedRows = false;                                  ///< its rows follow from another input
    std::string standIn;                                       ///< the input used in place of an absent optional one

    /// The key without its "score." or "window.".
    std::string name() const { return key.find('[') != std::string::npos ? key : key.substr(key.find('.') + 1); }
    /// The name again, with a label if it is a word rather than a symbol.
    Term asTerm() const;
};

InputSpec parameterInput(const std::string& key, const std::string& description, const Shape& shape);

struct SettingSpec {
    std::string key;
    std::string title;
    Setting fallback;
    int least = 0;
    int most = 0;
    bool prominent = false;    ///< changed so often that it stays on screen
    double step = 0;           ///< by which a fraction is nudged; 0 if it is only typed
    std::vector<Term> choices; ///< of a text that can only be one of these
    bool slides = false;       ///< a count that also has a slider, which doubles it at each notch
};

/// A text that can only be one of these, and is the first by default.
SettingSpec choiceSetting(const char* key, const std::string& title, const std::vector<Term>& choices,
                          bool prominent = false);

struct SettingChoice {
    Term value;
    std::string description;
};

/// What a scene holds. The file format, the checks, the edits and the Inputs panel all follow from it.
struct SceneLayout {
    std::vector<InputSpec> inputs;
    std::vector<SettingSpec> settings;
    std::string sentence; ///< the table that a typed sentence replaces
    Axis queryAxis;       ///< none if the number of queries is known only after decoding
    Axis keyAxis;
    bool importsWeights = false;    ///< it holds Scene::imported
    std::vector<std::string> goals; ///< of "looks", "result" and "words", those that it takes

    /// Refuses an unknown key.
    const InputSpec& input(const std::string& key) const;
};

struct ScoreChoice {
    ScoreKind kind;
    bool chosen = false;
    std::string obstacle; ///< why it cannot be chosen, if it cannot
};

/// One kind of scene. Each is a file in kinds/ and a line in sceneModels().
class SceneModel {
public:
    virtual std::string name() const = 0;
    virtual ScoreKind defaultScore() const { return "dot"; }
    /// What New offers of this kind, each under its title.
    virtual std::vector<Scene> starters() const { return {}; }
    /// The model's own inputs and settings.
    virtual SceneLayout layout(const Scene& scene) const = 0;
    /// Checks what shapes cannot say, and sets the query and key widths if no input has them.
    virtual void finishSizes(const Scene& /*scene*/, Sizes& /*sizes*/) const {}
    /// The scene has passed checkScene. The trace may keep it.
    virtual Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment environment) const = 0;

    /// The forward pass again, on a tape, for a scene with a goal. The words of the goal are known to it.
    virtual void addToGraph(const Scene& /*scene*/, Graph& /*graph*/) const {}
    /// Keeps what refers to a label in step with it.
    virtual void labelChanged(Scene& /*scene*/, const std::string& /*key*/, const std::string& /*from*/,
                              const std::string& /*to*/) const
    {
    }
    /// Likewise after rows were added, removed or moved along an axis.
    virtual void axisChanged(Scene& /*scene*/, const Axis& /*axis*/) const {}
    virtual void settingChanged(Scene& /*scene*/, const std::string& /*key*/, const Scene& /*before*/) const {}

    /// After one of settingChoices() was picked from its menu.
    virtual void settingChosen(Scene& /*scene*/, const std::string& /*key*/, const Environment& /*environment*/) const
    {
    }

    /// The values to choose from, for a text setting that has such.
    virtual std::vector<SettingChoice> settingChoices(const Scene& /*scene*/, const std::string& /*key*/,
                                                      const Environment& /*environment*/) const
    {
        return {};
    }
    /// The settings that mean something for this scene as it is now.
    virtual std::vector<SettingSpec> activeSettings(const Scene& scene, const Environment& environment) const;
    virtual std::vector<SceneAction> actions(const Scene& /*scene*/) const { return {}; }

    /// Whether going from score to score is the point of such a scene, so that each has a button.
    virtual bool comparesScores() const { return true; }
    /// False if the score and its parameters belong to the model rather than to the scene, or if there is no score.
    /// Unless the next two are overridden, there is then none to choose.
    virtual bool scoreIsInScene() const { return true; }
    virtual std::vector<ScoreChoice> scoreChoices(const Scene& scene, const Environment& environment) const;
    /// Each score keeps its parameters for when it is chosen again.
    virtual void chooseScore(Scene& scene, ScoreKind kind, const Environment& environment) const;

protected:
    ~SceneModel() = default; // each is a constant, and is never deleted
};

const std::vector<const SceneModel*>& sceneModels();

/// A text through the trained model of this name or path.
Scene trainedScene(const std::string& model, const std::string& text);
/// Whether the window puts its texts in chat form at first.
bool startsInChatForm(const std::string& model, const Environment& environment);
/// The scene keeps the picture at the size that the model reads. Refuses a model that is missing, or that reads text.
Scene pictureScene(const std::string& model, const Pixels& picture, const Environment& environment);
/// The setting by which a saved scene knows a model of the user's own from another of its name.
constexpr const char* modelChecksumKey = "weights_checksum";
/// For a scene that is about to go into a file: gives it that setting, if it lacks it.
void noteOwnModel(Scene& scene, const Environment& environment);
/// From now on the scene runs this model, whichever it was saved with.
void useModel(Scene& scene, const std::string& model);
/// The pretrained model that must be fetched before the scene can be computed; otherwise empty.
std::string missingModel(const Scene& scene, const Environment& environment);

/// The model's layout, followed by the inputs of the score, the window and the bias.
SceneLayout layoutOf(const Scene& scene);

/// The sizes of the model's own inputs. Refuses inputs that disagree or pass a limit.
Sizes modelSizes(const Scene& scene);
/// The same with the sizes of the score, window and mask, which are checked too. Unequal query and key widths
/// are left to evaluate(), so that a scene which shows that problem can be saved and opened.
Sizes checkScene(const Scene& scene);

/// Throws WidthMismatch or another Error.
Work<Trace> evaluation(std::shared_ptr<const Scene> scene, Environment environment = {});
/// The same in one go.
Trace evaluate(const Scene& scene, const Environment& environment = {});

} // namespace attnlab
