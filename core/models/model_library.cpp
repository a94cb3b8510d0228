#include "core/models/model_library.h"

#include "core/files/text_file.h"
#include "core/models/classifier.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/pretrained/transformer.h"
#include "core/models/translator.h"

#include <fmt/ranges.h>

#include <set>

namespace attnlab {
namespace {

constexpr const char* modelFileSuffix = ".safetensors";

/// The time and size of each of a model's files.
using FileStamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

FileStamps stampsOf(const std::filesystem::path& path)
{
    static const std::set<std::filesystem::path> stems{"config",    "merges",           "spiece",
                                                       "tokenizer", "tokenizer_config", "vocab"};
    std::error_code ignored; // reading will give the cause
    FileStamps stamps;
    if (std::filesystem::is_regular_file(path, ignored))
        stamps[path] = {std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
    for (const auto& entry : std::filesystem::directory_iterator(path, ignored))
        if (entry.path().extension() == modelFileSuffix || stems.contains(entry.path().stem()))
            stamps[entry.path()] = {entry.last_write_time(ignored), entry.file_size(ignored)};
    return stamps;
}

/// A config.json, or the weights beside one.
bool isPartOfPretrainedModel(const std::filesystem::path& file)
{
    std::error_code ignored;
    if (file.filename() == "config.json")
        return true;
    return file.filename() == "model.safetensors" &&
           std::filesystem::exists(file.parent_path() / "config.json", ignored);
}

Work<TrainedModel> readModelAt(const std::filesystem::path& path)
{
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
        co_return co_await Transformer::load(path);
    const std::string bytes = readBytes(path);
    co_yield Progress{};
    co_return within(path.string(), [&] { return decodeModel(bytes); });
}

ModelInfo infoFromFile(const std::string& name, const std::filesystem::path& path)
{
    try {
        if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
            const ModelConfig config(path / "config.json");
            const Family& family = familyOf(config);
            weightFiles(path); // refuses a folder without them
            return {name, path, ModelKind::Pretrained, "", "", family.title + " " + family.summary, family.writes};
        }
        Metadata metadata = readTensorHeader(path).metadata;
        return within(path.string(), [&]() -> ModelInfo {
            if (modelKindOf(metadata) == ModelKind::Classifier)
                return {name, path, ModelKind::Classifier, metadata["task"], "", "hierarchical attention"};
            const TranslatorDesign design = TranslatorDesign::from(metadata);
            if (design.wiring == Wiring::None)
                return {name, path, ModelKind::Translator, metadata["task"], "", "no attention"};
            return {name,
                    path,
                    ModelKind::Translator,
                    metadata["task"],
                    design.score,
                    fmt::format("{} score, {} wiring{}", design.score,
                                design.wiring == Wiring::Luong ? "Luong" : "Bahdanau",
                                design.inputFeeding ? " with input feeding" : "")};
        });
    } catch (const Error& error) {
        return {.name = name, .path = path, .problem = error.what()};
    }
}

} // namespace

struct ModelLibrary::Loaded {
    FileStamps stamps;
    ModelInfo info;
    TrainedModel model;
};

TrainedModel decodeModel(std::string_view bytes)
{
    TensorFile file = decodeSafetensors(bytes);
    if (modelKindOf(file.metadata) == ModelKind::Translator)
        return std::make_shared<const Translator>(TranslatorParts::from(std::move(file)));
    return std::make_shared<const Classifier>(ClassifierParts::from(std::move(file)));
}

std::string ModelInfo::description() const
{
    return !problem.empty() ? problem : task.empty() ? design : task + ", " + design;
}

ModelLibrary::ModelLibrary(std::vector<std::filesystem::path> folders, std::filesystem::path hubCache)
    : m_folders(std::move(folders)), m_hubCache(std::move(hubCache))
{
}

std::vector<ModelInfo> ModelLibrary::list() const
{
    std::map<std::string, ModelInfo> found;
    {
        const std::scoped_lock lock(m_mutex);
        for (const auto& [name, path] : m_remembered)
            found[name] = infoFromFile(name, path);
    }
    std::error_code ignored;
    for (const std::filesystem::path& folder : m_folders)
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            const std::string name = entry.path().stem().string();
            if (entry.path().extension() == modelFileSuffix && entry.is_regular_file(ignored) && !found.contains(name))
                found[name] = infoFromFile(name, entry.path());
        }
    std::vector<ModelInfo> models;
    models.reserve(found.size());
    for (auto& entry : found)
        models.push_back(std::move(entry.second));
    for (const std::string& name : cachedModelNames(m_hubCache))
        if (const auto folder = cachedModelFolder(m_hubCache, name); folder && !found.contains(name))
            if (ModelInfo info = infoFromFile(name, *folder); info.problem.empty())
                models.push_back(std::move(info));
    return models;
}

std::filesystem::path ModelLibrary::locate(const std::string& name) const
{
    std::error_code ignored;
    if (!std::filesystem::path(name).has_parent_path())
        for (const std::filesystem::path& folder : m_folders)
            if (std::filesystem::is_regular_file(folder / (name + modelFileSuffix), ignored))
                return folder / (name + modelFileSuffix);
    if (const std::filesystem::path path = name; std::filesystem::is_directory(path, ignored))
        return std::filesystem::exists(path / "config.json", ignored) ||
                       !std::filesystem::exists(path / "model.safetensors", ignored)
                   ? path
                   : path / "model.safetensors";
    if (std::filesystem::exists(name, ignored))
        return isPartOfPretrainedModel(name) ? std::filesystem::absolute(name).parent_path()
                                             : std::filesystem::path(name);
    if (const auto folder = cachedModelFolder(m_hubCache, name))
        return *folder;
    for (const SuggestedModel& suggested : suggestedModels())
        if (suggested.name == name)
            throw Error(suggested.absenceNote());
    std::vector<std::string> names;
    for (const ModelInfo& info : list())
        names.push_back(info.name);
    refuse("{}: is neither a file nor the name of a model{}{}", name, names.empty() ? "" : "; the models are ",
           fmt::join(names, ", "));
}

ModelInfo ModelLibrary::describe(const std::string& name) const
{
    return infoFromFile(name, locate(name));
}

Work<OpenedModel> ModelLibrary::open(std::string name) const
{
    const std::filesystem::path path = locate(name);
    const FileStamps stamps = stampsOf(path);
    std::shared_ptr<const Loaded> loaded;
    if (const std::scoped_lock lock(m_mutex); m_loaded.contains(path))
        loaded = m_loaded.at(path).lock();
    const bool changed = loaded && loaded->stamps != stamps;
    if (!loaded || changed) {
        loaded.reset();
        releaseLatest();
        const TrainedModel model = co_await readModelAt(path);
        loaded = std::make_shared<const Loaded>(Loaded{stamps, infoFromFile(name, path), model});
        if (stampsOf(path) != stamps)
            refuse("{}: changed while it was being read; try again when it is complete", path.string());
    }
    OpenedModel opened{loaded->info, loaded->model,
                       changed ? "The model’s file has changed, so it was read again." : ""};
    opened.info.name = name;
    std::visit([&](auto& model) { model = {loaded, model.get()}; }, opened.model); // whoever holds it holds the entry
    const std::scoped_lock lock(m_mutex);
    m_loaded[path] = m_latest = loaded;
    co_return opened;
}

std::shared_ptr<const Translator> ModelLibrary::translator(const std::string& name) const
{
    const OpenedModel opened = open(name).finish();
    if (const auto* held = std::get_if<std::shared_ptr<const Translator>>(&opened.model))
        return *held;
    refuse("{}: is a {}, not a translator", name,
           opened.info.kind == ModelKind::Classifier ? "classifier" : "pretrained transformer");
}

void ModelLibrary::remember(const std::string& path)
{
    const ModelInfo info = infoFromFile(path, locate(path));
    if (!info.problem.empty())
        throw Error(info.problem);
    const std::scoped_lock lock(m_mutex);
    m_remembered[path] = info.path;
}

void ModelLibrary::releaseLatest() const
{
    const std::scoped_lock lock(m_mutex);
    m_latest.reset();
}

} // namespace attnlab
