#include "app/scene_input.h"

#include "core/base/split.h"
#include "core/files/text_file.h"
#include "core/models/pretrained/model_folder.h"
#include "core/scene/edits.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/figures/canvas/illustration.h"
#include "ui/platform/languages.h"

#include <QFileInfo>

namespace attnlab {
namespace {

Page linkedPage(const QString& link)
{
    const Linked linked = readLink(link);
    return linked.lesson.pages[linked.page];
}

} // namespace

SceneInput::SceneInput(CLI::App& command, bool samples) : flags(command), m_import(flags)
{
    std::vector<CLI::Option*> inputs;
    const auto addInput = [&](const char* name, std::string& value, const std::string& help) {
        CLI::Option* option = flags.always(command.add_option(name, value, help));
        for (CLI::Option* other : inputs)
            option->excludes(other);
        return inputs.emplace_back(option);
    };
    addInput("INPUT", m_file, say("A scene, a lesson, attention weights, a link, or a picture that carries a scene"));
    addInput("--example", m_example, say("A bundled example; see `attnlab list examples`"));
    m_textOption = addInput("--text", m_text, say("A text for a trained model"));
    addInput("--lesson", m_lesson, say("A lesson’s file, or a bundled lesson; see `attnlab list lessons`"))
        ->each([this](const std::string& word) {
            if (QFileInfo(QString::fromStdString(word)).isFile() && !isAmong(word, lessonNames()))
                m_file = word;
        });
    addInput("--image", m_image, say("A PNG or JPEG picture for a vision model"));
    flags.add(
        "--model", m_model,
        say("A model's name or file (en-fr-general; for a picture, google/vit-base-patch16-224; or the scene's)"));
    flags.add("--chat", m_chat, say("The text is a question, put in the model's chat form"));
    addList("--heads-off", m_headsOff, say("Heads to ablate, such as decoder/layer-6/head-2"));
    flags.add("--score", m_score, say("Overrides the scene's score"))->transform(oneOf(say("score"), scoreKinds()));
    flags.add("--max-steps", m_maxSteps, say("Overrides a decoder's step limit"))->check(CLI::Range(1, 999999999));
    addList("--load", m_loads, say("Replaces a matrix of the scene with a table or an array"), "")
        ->type_name("MATRIX=FILE");
    flags.add("--prompt-only", m_promptOnly, say("A language model reads the text and generates nothing"))
        ->excludes("--max-steps");
    const auto addSampling = [&]<class T>(const char* flag, const char* key, T /*type*/, const std::string& help) {
        flags.add<T>(flag, m_sampling[key], help, [](T value) { return std::optional<Setting>(value); })
            ->group(say("Sampling"));
    };
    if (!samples)
        return;
    addSampling("--word-temperature", "sampling.temperature", 0.0, say("Divides the logits; 0 is greedy (1)"));
    addSampling("--top-k", "sampling.top_k", 0, say("Keeps this many tokens; 0 keeps all"));
    addSampling("--top-p", "sampling.top_p", 0.0, say("Keeps the fewest tokens whose probabilities reach this (1)"));
    addSampling("--seed", "sampling.seed", 0, say("Of the draws (0)"));
}

CLI::Option* SceneInput::addList(const std::string& name, Watched<std::vector<std::string>>& list,
                                 const std::string& help, std::string_view separators)
{
    return flags.add<std::vector<std::string>>(name, list, help, [this, separators](const auto& words) {
        std::vector<std::string> items;
        std::error_code ignored;
        for (const std::string& word : words)
            if (!isGiven() && (std::filesystem::exists(word, ignored) || isLink(QString::fromStdString(word))))
                m_file = word;
            else
                std::ranges::move(splitAtAny(word, separators), std::back_inserter(items));
        return items;
    });
}

void SceneInput::loadMatrix(Scene& scene, const std::string& assignment) const
{
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
        throw CLI::ValidationError("--load", say("expected MATRIX=FILE, such as keys=keys.csv"));
    const std::string path = assignment.substr(equals + 1);
    const Scene numbers = m_import.read(path, readBytes(path));
    within(path, [&] { loadInput(scene, assignment.substr(0, equals), numbers.imported); });
}

std::string SceneInput::plainFile() const
{
    return flags.command().parse_order().size() == 1 + flags.command().count("--language") ? m_file : "";
}

std::string SceneInput::link() const
{
    return isLink(QString::fromStdString(m_file)) ? m_file : "";
}

std::string SceneInput::name() const
{
    if (!link().empty())
        return say("the link");
    if (runsModel())
        return modelName();
    if (m_file.empty() && !m_lesson.empty())
        return say("lesson {lesson}", m_lesson);
    return !m_file.empty() ? m_file : say("example {example}", m_example.empty() ? firstExample : m_example);
}

std::string SceneInput::modelName() const
{
    return !m_model->empty() ? *m_model : m_image.empty() ? defaultTranslator : defaultPictureModel;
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
    if (!m_model.unread().empty() && !isGiven())
        throw CLI::ValidationError("--model", say("it requires --text or --image"));
    const QString path = QString::fromStdString(m_file);
    OpenedFile file = runsModel()         ? modelScene()
                      : !link().empty()   ? linkedPage(path)
                      : !m_file.empty()   ? openFile(path)
                      : !m_lesson.empty() ? OpenedFile(bundledLesson(m_lesson))
                                          : exampleScene(m_example.empty() ? firstExample : m_example);
    if (Lesson* lesson = std::get_if<Lesson>(&file))
        return {adopted(std::move(*lesson)),
                m_file.empty() ? OwnFile::bundled(m_lesson) : OwnFile(QString::fromStdString(plainFile()))};
    if (std::holds_alternative<Pixels>(file))
        refuse("{file}: this picture carries no scene; export it with --carry-scene, or give it to a vision model with "
               "--image",
               m_file);
    if (auto* carried = std::get_if<CarriedLesson>(&file))
        return {adopted(std::move(carried->lesson))};
    if (auto* weights = std::get_if<WeightBytes>(&file))
        return {withFlags(m_import.read(m_file, std::move(weights->bytes)))};
    if (Scene* scene = std::get_if<Scene>(&file))
        return {withFlags(std::move(*scene)), QString::fromStdString(plainFile())};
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
        refuse("{name}: this is a lesson, which only the window, `export` and `worksheet` take", name());
    Page* view = std::get_if<Page>(&content.value);
    return std::move(view != nullptr ? view->scene : std::get<Scene>(content.value));
}

Lesson SceneInput::adopted(Lesson lesson) const
{
    useLessonLanguage(lesson.language);
    for (Scene* scene : lesson.scenes())
        if (scene->settings.contains(modelChecksumKey) && !m_model->empty())
            useModel(*scene, m_model);
    return lesson;
}

Scene SceneInput::withFlags(Scene scene) const
{
    if (m_textOption->count() > 0)
        if (const std::string problem = programModels().describe(modelName()).problem; !problem.empty())
            throw Error(problem);
    const auto setOrRefuse = [&scene](const char* key, const Setting& value, const std::string& cause) {
        requireSetting(scene, key, programEnvironment(), cause);
        setSetting(scene, key, value);
    };
    within(name(), [&] {
        if (scene.settings.contains("weights") && !m_model->empty())
            useModel(scene, m_model);
        if (!m_score->empty())
            chooseScore(scene, *m_score, programEnvironment());
        if (m_maxSteps.unread() > 0 &&
            isAmong("max_steps", scene.model->activeSettings(scene, programEnvironment()), &SettingSpec::key))
            setSetting(scene, "max_steps", *m_maxSteps);
        if (m_promptOnly && scene.model == "transformer")
            setSetting(scene, "max_steps", 0);
        else if (m_promptOnly)
            setOrRefuse("prompt_only", true, say("--prompt-only is for a language model, such as GPT-2"));
        if (m_chat)
            setOrRefuse("chat_form", true, say("--chat is for a model with a chat template, such as SmolLM2"));
        if (!m_headsOff->empty())
            setOrRefuse("heads_off", listed(*m_headsOff, " "), say("--heads-off is for a trained transformer"));
        for (const char* key : {"sampling.temperature", "sampling.top_k", "sampling.top_p", "sampling.seed"}) {
            const bool greedy =
                scene.setting("sampling.temperature", 1.0) == 0 && key != std::string("sampling.temperature");
            if (greedy || !m_sampling.contains(key) || !*m_sampling.at(key))
                continue;
            requireSetting(scene, "sampling", programEnvironment(),
                           say("it generates no tokens, so there is nothing to sample"));
            setSetting(scene, key, **m_sampling.at(key));
        }
    });
    for (const std::string& assignment : *m_loads)
        loadMatrix(scene, assignment);
    return scene;
}

void SceneInput::require() const
{
    if (!isGiven())
        throw CLI::RequiredError(say("A file, --example NAME or --model NAME --text TEXT"));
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
