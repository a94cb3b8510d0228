#include "app/scene_input.h"

#include "app/commands.h"
#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "core/scene/edits.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/figures/illustration.h"

namespace attnlab {
namespace {

Page linkedPage(const QString& link)
{
    const Linked linked = readLink(link);
    return linked.lesson.pages[linked.page];
}

} // namespace

CLI::Validator oneOf(const std::string& what, const std::vector<std::string>& names)
{
    const auto choose = [=](std::string& text) {
        return refusalOf([&] { text = names[choiceIndex(what, text, names)]; });
    };
    return {choose, listed(names, "|")};
}

SceneInput::SceneInput(CLI::App& command, bool samples) : m_import(command)
{
    CLI::Option* file = command.add_option(
        "INPUT", m_file, "A scene, a lesson, attention weights, a link, or a picture that carries a scene");
    CLI::Option* example =
        command.add_option("--example", m_example, "A bundled example; see `attnlab list examples`")->excludes(file);
    m_textOption =
        command.add_option("--text", m_text, "A text for a trained model")->excludes(file)->excludes(example);
    command.add_option("--lesson", m_lesson, "A bundled lesson; see `attnlab list lessons`")
        ->excludes(file)
        ->excludes(example)
        ->excludes(m_textOption);
    command.add_option("--image", m_image, "A PNG or JPEG picture for a vision model")
        ->excludes(file)
        ->excludes(example)
        ->excludes(m_textOption)
        ->excludes("--lesson");
    command.add_option("--model", m_model,
                       "A model's name or file (en-fr-general; for a picture, google/vit-base-patch16-224)");
    command.add_flag("--chat", m_chat, "The text is a question, put in the model's chat form");
    command.add_option("--heads-off", m_headsOff, "Heads to switch off, such as decoder/layer-6/head-2")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--score", m_score, "Overrides the scene's score")->transform(oneOf("score", scoreKinds()));
    command.add_option("--max-steps", m_maxSteps, "Overrides a decoder's step limit")->check(CLI::Range(1, 999999999));
    command.add_option("--load", m_loads, "Replaces a matrix of the scene with a table or an array")
        ->type_name("MATRIX=FILE")
        ->allow_extra_args(false);
    command.add_flag("--prompt-only", m_promptOnly, "A language model reads the text and writes nothing")
        ->excludes("--max-steps");
    const auto addSampling = [&]<class T>(const char* flag, const char* key, T /*type*/, const char* help) {
        command
            .add_option_function<T>(
                flag, [this, key](const T& value) { m_sampling[key] = value; }, help)
            ->group("Sampling");
    };
    if (!samples)
        return;
    addSampling("--word-temperature", "sampling.temperature", 0.0, "Divides the output scores (1)");
    addSampling("--top-k", "sampling.top_k", 0, "Keeps this many words; 0 keeps all");
    addSampling("--top-p", "sampling.top_p", 0.0, "Keeps the fewest words whose probabilities reach this (1)");
    addSampling("--seed", "sampling.seed", 0, "Of the draws (0)");
}

void SceneInput::loadMatrix(Scene& scene, const std::string& assignment) const
{
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
        throw CLI::ValidationError("--load", "expected MATRIX=FILE, such as keys=keys.csv");
    const std::string path = assignment.substr(equals + 1);
    const Scene numbers = m_import.read(path, readBytes(path));
    within(path, [&] { loadInput(scene, assignment.substr(0, equals), numbers.imported); });
}

std::string SceneInput::link() const
{
    return isLink(QString::fromStdString(m_file)) ? m_file : "";
}

std::string SceneInput::name() const
{
    if (!link().empty())
        return "the link";
    if (runsModel())
        return modelName();
    if (!m_lesson.empty())
        return "lesson " + m_lesson;
    return !m_file.empty() ? m_file : "example " + (m_example.empty() ? firstExample : m_example);
}

std::string SceneInput::modelName() const
{
    return !m_model.empty() ? m_model : m_image.empty() ? defaultTranslator : defaultPictureModel;
}

Scene SceneInput::modelScene() const
{
    if (m_image.empty())
        return trainedScene(modelName(), m_text);
    const QByteArray bytes = QByteArray::fromStdString(readBytes(m_image));
    Scene scene = pictureScene(modelName(), within(m_image, [&] { return pixelsOf(bytes); }), programEnvironment());
    scene.title = std::filesystem::path(m_image).stem().string();
    return scene;
}

SceneInput::Content SceneInput::read() const
{
    if (!m_model.empty() && !runsModel())
        throw CLI::ValidationError("--model", "it requires --text or --image");
    const QString path = QString::fromStdString(m_file);
    OpenedFile file = runsModel()         ? modelScene()
                      : !m_lesson.empty() ? bundledLesson(m_lesson)
                      : !link().empty()   ? linkedPage(path)
                      : !m_file.empty()   ? openFile(path)
                                          : exampleScene(m_example.empty() ? firstExample : m_example);
    const std::string ownFile = m_score.empty() && m_maxSteps == 0 && m_loads.empty() && !m_promptOnly &&
                                        m_sampling.empty() && !m_chat && m_headsOff.empty()
                                    ? m_file
                                    : "";
    if (Lesson* lesson = std::get_if<Lesson>(&file))
        return {std::move(*lesson), ownFile};
    if (std::holds_alternative<Pixels>(file))
        refuse("{}: this picture carries no scene; export it with --carry-scene, or give it to a vision model with "
               "--image",
               m_file);
    if (auto* carried = std::get_if<CarriedLesson>(&file))
        return {std::move(carried->lesson)};
    if (auto* weights = std::get_if<WeightBytes>(&file))
        return {withFlags(m_import.read(m_file, std::move(weights->bytes)))};
    if (const std::string flag = m_import.anyGiven(); !flag.empty() && m_loads.empty())
        throw CLI::ValidationError(flag, "it applies to a file of weights or to --load, not to a scene");
    if (Scene* scene = std::get_if<Scene>(&file))
        return {withFlags(std::move(*scene)), ownFile};
    if (Page* view = std::get_if<Page>(&file)) {
        if (!view->hasScene() || view->hasQuiz() || view->hasChallenge()) // from a link
            return {Lesson{{}, {std::move(*view)}}};
        view->scene = withFlags(std::move(view->scene));
        return {std::move(*view)};
    }
    return {withFlags(sceneForModelFile(path, firstSentence))};
}

Scene SceneInput::sceneOf(Content content) const
{
    if (std::holds_alternative<Lesson>(content.value))
        refuse("{}: this is a lesson, which only the window, `export` and `worksheet` take", name());
    Page* view = std::get_if<Page>(&content.value);
    return std::move(view != nullptr ? view->scene : std::get<Scene>(content.value));
}

Scene SceneInput::withFlags(Scene scene) const
{
    if (m_textOption->count() > 0)
        programModels().describe(modelName()); // says so if it is missing
    within(name(), [&] {
        if (!m_score.empty())
            chooseScore(scene, m_score, programEnvironment());
        if (m_maxSteps > 0 && isAmong("max_steps", layoutOf(scene).settings, &SettingSpec::key))
            setSetting(scene, "max_steps", m_maxSteps);
        if (m_promptOnly && scene.model == "transformer") {
            setSetting(scene, "max_steps", 0);
        } else if (m_promptOnly) {
            requireSetting(scene, "prompt_only", programEnvironment(),
                           "--prompt-only is for a language model, such as GPT-2");
            setSetting(scene, "prompt_only", true);
        }
        if (m_chat) {
            requireSetting(scene, "chat_form", programEnvironment(),
                           "--chat is for a model with a chat template, such as SmolLM2");
            setSetting(scene, "chat_form", true);
        }
        if (!m_headsOff.empty()) {
            requireSetting(scene, "heads_off", programEnvironment(), "--heads-off is for a trained transformer");
            setSetting(scene, "heads_off", listed(m_headsOff, " "));
        }
        for (const auto& [key, value] : m_sampling) {
            requireSetting(scene, "sampling", programEnvironment(),
                           "it writes no words, so there is nothing to sample");
            setSetting(scene, key, value);
        }
    });
    for (const std::string& assignment : m_loads)
        loadMatrix(scene, assignment);
    return scene;
}

void SceneInput::require() const
{
    if (!isGiven())
        throw CLI::RequiredError("A file, --example NAME or --model NAME --text TEXT");
}

Trace SceneInput::evaluated(const Scene& scene) const
{
    if (runsModel())
        programModels().load(modelName()); // its refusals name the file already
    Trace trace = within(name(), [&] { return evaluate(scene, programEnvironment()); });
    if (!trace.notice.empty())
        noteAbout(name(), trace.notice);
    return trace;
}

} // namespace attnlab
