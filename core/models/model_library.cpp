#include "core/models/model_library.h"

#include "core/formats/text_file.h"
#include "core/models/classifier.h"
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

ModelInfo infoFromFile(const std::string& name, const std::filesystem::path& path)
{
    try {
        const Metadata metadata = readSafetensorsMetadata(path);
        return within(path.string(), [&] {
            return infoFromMetadata(name, path, metadata, metadata.contains("task") ? metadata.at("task") : "");
        });
    } catch (const Error& error) {
        return {.name = name, .path = path, .problem = error.what()};
    }
}

ModelInfo infoFromModel(const std::string& name, const TrainedModel& model)
{
    return std::visit(
        [&](const auto& held) {
            return infoFromMetadata(name, {}, held->parts().design.metadata(), held->parts().task);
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
    const std::string start = task.empty() ? "" : task + ", ";
    if (kind == ModelKind::Classifier)
        return start + "hierarchical attention";
    if (wiring == Wiring::None)
        return start + "no attention";
    return fmt::format("{}{} score, {} wiring{}", start, score, wiring == Wiring::Luong ? "Luong" : "Bahdanau",
                       inputFeeding ? " with input feeding" : "");
}

ModelLibrary::ModelLibrary(std::vector<std::filesystem::path> folders) : m_folders(std::move(folders)) {}

std::vector<ModelInfo> ModelLibrary::list() const
{
    std::map<std::string, ModelInfo> found;
    {
        const std::scoped_lock lock(m_mutex);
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
    return models;
}

std::filesystem::path ModelLibrary::locate(const std::string& name) const
{
    std::error_code ignored;
    if (!std::filesystem::path(name).has_parent_path())
        for (const std::filesystem::path& folder : m_folders)
            if (std::filesystem::is_regular_file(folder / (name + modelFileSuffix), ignored))
                return folder / (name + modelFileSuffix);
    if (std::filesystem::is_directory(name, ignored))
        return std::filesystem::path(name) / "model.safetensors";
    if (std::filesystem::exists(name, ignored))
        return name;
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

TrainedModel ModelLibrary::load(const std::string& name) const
{
    if (const std::scoped_lock lock(m_mutex); m_added.contains(name))
        return m_added.at(name);
    const std::filesystem::path path = locate(name);
    std::error_code ignored; // readBytes will give the cause
    const std::pair timeAndSize{std::filesystem::last_write_time(path, ignored),
                                std::filesystem::file_size(path, ignored)};
    if (const std::scoped_lock lock(m_mutex); m_loaded.contains(path) && m_loaded.at(path).timeAndSize == timeAndSize)
        return m_loaded.at(path).model;

    const std::string bytes = readBytes(path);
    TrainedModel model = within(path.string(), [&] { return decodeModel(bytes); });
    const std::scoped_lock lock(m_mutex);
    m_loaded[path] = {timeAndSize, model};
    return model;
}

std::shared_ptr<const Translator> ModelLibrary::translator(const std::string& name) const
{
    const TrainedModel model = load(name);
    if (const auto* held = std::get_if<std::shared_ptr<const Translator>>(&model))
        return *held;
    refuse("{}: is a classifier, not a translator", name);
}

std::shared_ptr<const Classifier> ModelLibrary::classifier(const std::string& name) const
{
    const TrainedModel model = load(name);
    if (const auto* held = std::get_if<std::shared_ptr<const Classifier>>(&model))
        return *held;
    refuse("{}: is a translator, not a classifier", name);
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

} // namespace attnlab
