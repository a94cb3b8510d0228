#include "core/models/model_library.h"

#include "core/base/lists.h"
#include "core/files/text_file.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/recurrent/classifier.h"
#include "core/models/recurrent/translator.h"
#include "core/models/storage/model_identity.h"
#include "core/models/trained_transformer.h"

namespace attnlab {
namespace {

namespace fs = std::filesystem;

/// A config.json, or the weights beside one.
bool isPartOfPretrainedModel(const fs::path& file)
{
    std::error_code ignored;
    return file.filename() == "config.json" ||
           (file.filename() == "model.safetensors" && fs::exists(file.parent_path() / "config.json", ignored));
}

Work<TrainedModel> readModelAt(const fs::path& path)
{
    if (std::error_code ignored; fs::is_directory(path, ignored))
        co_return co_await TrainedTransformer::load(path);
    const std::string bytes = readBytes(path);
    co_yield Progress{};
    co_return within(path.string(), [&] { return decodeModel(bytes); });
}

ModelInfo infoFromMetadata(const std::string& name, const fs::path& path, Metadata metadata)
{
    if (modelKindOf(metadata) == ModelKind::Classifier)
        return {name, path, ModelKind::Classifier, metadata["task"], "", say("hierarchical attention")};
    if (modelKindOf(metadata) == ModelKind::Transformer) {
        const TransformerDesign design = TransformerDesign::from(metadata);
        const std::string words =
            say(plural("transformer of {layers} layers with {count} head",
                       "transformer of {layers} layers with {count} heads"),
                design.translates() ? fmt::format("{0} + {0}", design.layers) : std::to_string(design.layers),
                design.heads);
        return {name, path, ModelKind::Transformer, metadata["task"], "", words, true, design.translates()};
    }
    const TranslatorDesign design = TranslatorDesign::from(metadata);
    if (design.wiring == Wiring::None)
        return {name, path, ModelKind::Translator, metadata["task"], "", say("no attention")};
    const char* wiring = design.wiring == Wiring::Luong ? "Luong" : "Bahdanau";
    const std::string words = design.inputFeeding
                                  ? say("{score} score, {wiring} wiring with input feeding", design.score, wiring)
                                  : say("{score} score, {wiring} wiring", design.score, wiring);
    return {name, path, ModelKind::Translator, metadata["task"], design.score, words};
}

ModelInfo infoFromFile(const std::string& name, const fs::path& path)
{
    try {
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            const ModelConfig config(path / "config.json");
            const Family& family = familyOf(config);
            weightFiles(path); // refuses a folder without them
            return {.name = name,
                    .path = path,
                    .kind = ModelKind::Pretrained,
                    .design = family.title + " " + say(family.summary),
                    .writes = family.writes,
                    .crosses = family.crosses,
                    .chats = family.writes && !family.crosses && ChatForm::of(path).declared,
                    .readsPictures = family.tokenizer == nullptr};
        }
        const Metadata metadata = readTensorHeader(path).metadata;
        return within(path.string(), [&] { return infoFromMetadata(name, path, metadata); });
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
    if (modelKindOf(file.metadata) == ModelKind::Transformer)
        return std::make_shared<const TrainedTransformer>(TransformerParts::from(std::move(file)));
    return std::make_shared<const Classifier>(ClassifierParts::from(std::move(file)));
}

std::string ModelInfo::description() const
{
    return !problem.empty() ? problem : task.empty() ? design : task + ", " + design;
}

ModelLibrary::ModelLibrary(std::vector<fs::path> folders, fs::path hubCache, ServedModels served)
    : m_folders(std::move(folders)), m_hubCache(std::move(hubCache)), m_served(std::move(served))
{
}

bool ModelLibrary::isStillServed(const fs::path& path) const
{
    std::error_code ignored;
    return m_served.files.contains(path) && !fs::exists(path, ignored);
}

ModelInfo ModelLibrary::infoAt(const std::string& name, const fs::path& path) const
{
    if (!isStillServed(path))
        return infoFromFile(name, path);
    ModelInfo info = infoFromMetadata(name, path, m_served.files.at(path));
    info.served = true;
    return info;
}

std::vector<ModelInfo> ModelLibrary::list() const
{
    std::map<std::string, ModelInfo> found;
    std::error_code ignored;
    {
        const std::scoped_lock lock(m_mutex);
        for (const auto& [name, path] : m_remembered)
            if (fs::exists(path, ignored))
                found[name] = infoFromFile(name, path);
    }
    for (const auto& [path, metadata] : m_served.files)
        found[path.stem().string()] = infoAt(path.stem().string(), path);
    for (const fs::path& folder : m_folders)
        for (const auto& entry : fs::directory_iterator(folder, ignored)) {
            const std::string name = entry.path().stem().string();
            if (entry.path().extension() == modelFileSuffix && entry.is_regular_file(ignored) && !found.contains(name))
                found[name] = infoFromFile(name, entry.path());
        }
    std::vector<ModelInfo> models = collect(found, [](const auto& entry) { return entry.second; });
    std::set<std::string> names = cachedModelNames(m_hubCache);
    for (const SuggestedModel& suggested : suggestedModels())
        names.insert(suggested.name);
    for (const std::string& name : names)
        if (const auto folder = pretrainedFolder(name); folder && !found.contains(name))
            if (ModelInfo info = infoFromFile(name, *folder); info.problem.empty())
                models.push_back(std::move(info));
    return models;
}

std::optional<fs::path> ModelLibrary::pretrainedFolder(const std::string& name) const
{
    std::vector<fs::path> places = collect(m_folders, [&](const fs::path& folder) { return folder / name; });
    if (const auto cached = cachedModelFolder(m_hubCache, name))
        places.push_back(*cached);
    const SuggestedModel* suggested = suggestedModel(name);
    std::error_code ignored;
    for (const fs::path& place : places) {
        const auto holds = [&](const char* file) { return fs::exists(place / file, ignored); };
        // Of any other model, reading says what is missing.
        if (holds("config.json") &&
            (suggested == nullptr ||
             (holds("model.safetensors") && (suggested->readsPictures || holds("tokenizer.json") ||
                                             holds("vocab.txt") || holds("vocab.json") || holds("spiece.model")))))
            return place;
    }
    return std::nullopt;
}

const SuggestedModel* ModelLibrary::missing(const std::string& name) const
{
    std::error_code ignored;
    return !fs::exists(name, ignored) && !pretrainedFolder(name) ? suggestedModel(name) : nullptr;
}

fs::path ModelLibrary::locate(const std::string& name) const
{
    std::error_code ignored;
    for (const auto& [path, metadata] : m_served.files)
        if (path.stem() == name)
            return path;
    if (!fs::path(name).has_parent_path())
        for (const fs::path& folder : m_folders)
            if (fs::is_regular_file(folder / (name + modelFileSuffix), ignored))
                return folder / (name + modelFileSuffix);
    if (const fs::path path = name; fs::is_directory(path, ignored))
        return fs::exists(path / "config.json", ignored) || !fs::exists(path / "model.safetensors", ignored)
                   ? path
                   : path / "model.safetensors";
    if (fs::exists(name, ignored))
        return isPartOfPretrainedModel(name) ? fs::absolute(name).parent_path() : fs::path(name);
    if (const auto folder = pretrainedFolder(name))
        return *folder;
    if (const SuggestedModel* suggested = suggestedModel(name))
        throw Error(suggested->absenceNote());
    const std::vector<std::string> names = collect(list(), &ModelInfo::name);
    throw Error(names.empty() ? say("{name}: is neither a file nor the name of a model", name)
                              : say("{name}: is neither a file nor the name of a model; the models are {models}", name,
                                    listed(names)));
}

ModelInfo ModelLibrary::describe(const std::string& name) const
{
    return infoAt(name, locate(name));
}

std::optional<fs::path> ModelLibrary::ownModel(const std::string& name) const
{
    fs::path path;
    if (name.empty() || suggestedModel(name) != nullptr || !refusalOf([&] { path = locate(name); }).empty())
        return std::nullopt;
    const bool bundled = m_served.files.contains(path) ||
                         (isAmong(path.parent_path(), m_folders) && path.parent_path() != m_folders.back());
    return bundled || path == cachedModelFolder(m_hubCache, name) ? std::nullopt : std::optional(path);
}

Work<OpenedModel> ModelLibrary::open(std::string name) const
{
    const fs::path path = locate(name);
    if (isStillServed(path))
        co_await m_served.fetch(path);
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
            refuse("{path}: changed while it was being read; try again when it is complete", path.string());
    }
    OpenedModel opened{loaded->info, loaded->model,
                       changed ? say("The model’s file has changed, so it was read again.") : ""};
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
    throw Error(opened.info.kind == ModelKind::Classifier ? say("{name}: is a classifier, not a translator", name)
                                                          : say("{name}: is a transformer, not a translator", name));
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
