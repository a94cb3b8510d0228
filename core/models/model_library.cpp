#include "core/models/model_library.h"

#include "core/files/text_file.h"
#include "core/models/classifier.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/pretrained/transformer.h"
#include "core/models/translator.h"

#include <fmt/ranges.h>

namespace attnlab {
namespace {

constexpr const char* modelFileSuffix = ".safetensors";

ModelInfo infoFromMetadata(const std::string& name, const std::filesystem::path& path, const Metadata& metadata,
                           const std::string& task)
{
    ModelInfo info{.name = name, .path = path, .kind = modelKindOf(metadata), .task = task};
    if (info.kind == ModelKind::Translator) {
        const TranslatorDesign design = TranslatorDesign::from(metadata);
        info.score = design.wiring == Wiring::None ? "" : design.score;
        info.wiring = design.wiring;
        info.inputFeeding = design.inputFeeding;
    }
    return info;
}

ModelInfo infoFromFamily(const std::string& name, const std::filesystem::path& folder, const Family& family)
{
    return {.name = name,
            .path = folder,
            .kind = ModelKind::Pretrained,
            .task = family.title + " " + family.summary,
            .writes = family.writes};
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

/// The same model, in a pointer that keeps `owner` alive.
TrainedModel sharedFrom(const std::shared_ptr<const TrainedModel>& owner)
{
    return std::visit(
        [&]<class Model>(const std::shared_ptr<Model>& held) {
            return TrainedModel(std::shared_ptr<Model>(owner, held.get()));
        },
        *owner);
}

const char* kindNoun(const TrainedModel& model)
{
    return std::holds_alternative<std::shared_ptr<const Translator>>(model)   ? "translator"
           : std::holds_alternative<std::shared_ptr<const Classifier>>(model) ? "classifier"
                                                                              : "pretrained transformer";
}

ModelInfo infoFromFile(const std::string& name, const std::filesystem::path& path)
{
    try {
        if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
            const Family& family = familyOf(ModelConfig(path / "config.json"));
            weightFiles(path); // refuses a folder without them
            return infoFromFamily(name, path, family);
        }
        const Metadata metadata = readTensorHeader(path).metadata;
        return within(path.string(), [&] {
            return infoFromMetadata(name, path, metadata, metadata.contains("task") ? metadata.at("task") : "");
        });
    } catch (const Error& error) {
        return {.name = name, .path = path, .problem = error.what()};
    }
}

ModelInfo infoFromModel(const std::string& name, const TrainedModel& model, const std::filesystem::path& path = {})
{
    return std::visit(
        [&](const auto& held) {
            if constexpr (std::is_same_v<decltype(*held), const Transformer&>)
                return infoFromFamily(name, path, held->family());
            else
                return infoFromMetadata(name, path, held->parts().design.metadata(), held->parts().task);
        },
        model);
}

} // namespace

TrainedModel decodeModel(std::string_view bytes)
{
    TensorFile file = decodeSafetensors(bytes);
    if (modelKindOf(file.metadata) == ModelKind::Translator)
        return std::make_shared<const Translator>(TranslatorParts::from(std::move(file)));
    return std::make_shared<const Classifier>(ClassifierParts::from(std::move(file)));
}

std::string ModelInfo::description() const
{
    if (!problem.empty())
        return problem;
    if (kind == ModelKind::Pretrained)
        return task;
    const std::string start = task.empty() ? "" : task + ", ";
    if (kind == ModelKind::Classifier)
        return start + "hierarchical attention";
    if (wiring == Wiring::None)
        return start + "no attention";
    return fmt::format("{}{} score, {} wiring{}", start, score, wiring == Wiring::Luong ? "Luong" : "Bahdanau",
                       inputFeeding ? " with input feeding" : "");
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
        for (const auto& [name, model] : m_added)
            found[name] = infoFromModel(name, model);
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
    if (const std::scoped_lock lock(m_mutex); m_added.contains(name))
        return infoFromModel(name, m_added.at(name));
    return infoFromFile(name, locate(name));
}

ModelLibrary::Stamp ModelLibrary::stampOf(const std::filesystem::path& path)
{
    std::error_code ignored; // reading will give the cause
    std::vector files{path};
    for (const auto& entry : std::filesystem::directory_iterator(path, ignored))
        if (isReadWithModel(entry.path()))
            files.push_back(entry.path());
    Stamp stamp;
    for (const std::filesystem::path& file : files)
        if (std::filesystem::is_regular_file(file, ignored))
            stamp[file] = {std::filesystem::last_write_time(file, ignored), std::filesystem::file_size(file, ignored)};
    return stamp;
}

Work<OpenedModel> ModelLibrary::open(std::string name) const
{
    if (const std::scoped_lock lock(m_mutex); m_added.contains(name))
        co_return OpenedModel{infoFromModel(name, m_added.at(name)), m_added.at(name)};
    const std::filesystem::path path = locate(name);
    const Stamp stamp = stampOf(path);
    std::shared_ptr<const TrainedModel> model;
    std::string notice;
    if (const std::scoped_lock lock(m_mutex); m_loaded.contains(path)) {
        if (m_loaded.at(path).stamp == stamp)
            model = m_loaded.at(path).model.lock();
        else if (!m_loaded.at(path).model.expired())
            notice = "The model’s file has changed, so it was read again.";
    }
    if (!model) {
        releaseLatest();
        TrainedModel read = co_await readModelAt(path);
        if (stampOf(path) != stamp)
            refuse("{}: changed while it was being read; try again when it is complete", path.string());
        model = std::make_shared<const TrainedModel>(std::move(read));
    }
    const std::scoped_lock lock(m_mutex);
    m_loaded[path] = {stamp, model};
    m_latest = model;
    co_return OpenedModel{infoFromModel(name, *model, path), sharedFrom(model), notice};
}

std::shared_ptr<const Translator> ModelLibrary::translator(const std::string& name) const
{
    const TrainedModel model = load(name);
    if (const auto* held = std::get_if<std::shared_ptr<const Translator>>(&model))
        return *held;
    refuse("{}: is a {}, not a translator", name, kindNoun(model));
}

std::shared_ptr<const Classifier> ModelLibrary::classifier(const std::string& name) const
{
    const TrainedModel model = load(name);
    if (const auto* held = std::get_if<std::shared_ptr<const Classifier>>(&model))
        return *held;
    refuse("{}: is a {}, not a classifier", name, kindNoun(model));
}

void ModelLibrary::add(const std::string& name, TrainedModel model)
{
    const std::scoped_lock lock(m_mutex);
    m_added[name] = std::move(model);
}

void ModelLibrary::remove(const std::string& name)
{
    const std::scoped_lock lock(m_mutex);
    m_added.erase(name);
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
