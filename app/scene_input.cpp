#include "app/scene_input.h"

#include "app/commands.h"
#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/models/model_library.h"
#include "core/scene/edits.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"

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

SceneInput::SceneInput(CLI::App& command, bool samples) : m_model(defaultTranslator), m_import(command)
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
    command.add_option("--model", m_model, "A model's name or file (en-fr-general)")->needs(m_textOption);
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
    if (m_textOption->count() > 0)
        return m_model;
    if (!m_lesson.empty())
        return "lesson " + m_lesson;
    return !m_file.empty() ? m_file : "example " + (m_example.empty() ? firstExample : m_example);
}

SceneInput::Content SceneInput::read() const
{
    const QString path = QString::fromStdString(m_file);
    OpenedFile file = m_textOption->count() > 0 ? trainedScene(m_model, m_text)
                      : !m_lesson.empty()       ? bundledLesson(m_lesson)
                      : !link().empty()         ? linkedPage(path)
                      : !m_file.empty()         ? openFile(path)
                                                : exampleScene(m_example.empty() ? firstExample : m_example);
    const std::string ownFile =
        m_score.empty() && m_maxSteps == 0 && m_loads.empty() && !m_promptOnly && m_sampling.empty() ? m_file : "";
    if (Lesson* lesson = std::get_if<Lesson>(&file))
        return {std::move(*lesson), ownFile};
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
    if (m_textOption->count() > 0)
        programModels().load(m_model); // its refusals name the file already
    Trace trace = within(name(), [&] { return evaluate(scene, programEnvironment()); });
    if (!trace.notice.empty())
        noteAbout(name(), trace.notice);
    return trace;
}

} // namespace attnlab
