#pragma once

#include "core/models/model_file.h"
#include "core/models/translator_design.h"

#include <filesystem>
#include <memory>
#include <mutex>
#include <variant>

namespace attnlab {

class Classifier;
class Transformer;
class Translator;

using TrainedModel = std::variant<std::shared_ptr<const Translator>, std::shared_ptr<const Classifier>,
                                  std::shared_ptr<const Transformer>>;

/// From the bytes of a model file or a checkpoint. Refuses a damaged one with the cause.
TrainedModel decodeModel(std::string_view bytes);

/// What a model's header says.
struct ModelInfo {
    std::string name;
    std::filesystem::path path; ///< a pretrained model's folder; empty for a model in memory
    ModelKind kind = ModelKind::Translator;
    std::string task;  ///< such as "English to French"
    std::string score; ///< "" for a classifier, and for a translator without attention
    Wiring wiring = Wiring::None;
    bool inputFeeding = false;
    bool writes = false; ///< a pretrained model that has a decoder
    std::string problem; ///< why the file cannot be used; if it is set, only the name and the path are

    /// "English to French, general score, Luong wiring"
    std::string description() const;
};

/// Finds trained models by name, and keeps those that it has loaded. Safe to share among threads.
/// A name means the first of: a model added in memory, NAME.safetensors in a folder, the path of a file, the path of
/// a Hugging Face model's folder (or of its config.json or weights), a model in the Hugging Face cache.
class ModelLibrary {
public:
    /// Earlier folders win. They need not exist, and neither need the cache.
    explicit ModelLibrary(std::vector<std::filesystem::path> folders = {}, std::filesystem::path hubCache = {});

    /// In order of name, then the cache's usable models likewise. Reads only headers and config.json.
    std::vector<ModelInfo> list() const;
    /// Refuses an unknown name, as all below do.
    ModelInfo describe(const std::string& name) const;

    /// Reads the file again if it has changed. Refusals name it.
    TrainedModel load(const std::string& name) const;
    /// As load(), and refuses another kind of model.
    std::shared_ptr<const Translator> translator(const std::string& name) const;
    std::shared_ptr<const Classifier> classifier(const std::string& name) const;

    /// Replaces any model in memory of that name.
    void add(const std::string& name, TrainedModel model);
    void remove(const std::string& name);

private:
    struct Loaded {
        std::pair<std::filesystem::file_time_type, std::uintmax_t> timeAndSize;
        TrainedModel model;
    };

    /// A model's file, or a pretrained model's folder.
    std::filesystem::path locate(const std::string& name) const;

    const std::vector<std::filesystem::path> m_folders;
    const std::filesystem::path m_hubCache;
    mutable std::mutex m_mutex; ///< guards both maps
    std::map<std::string, TrainedModel> m_added;
    mutable std::map<std::filesystem::path, Loaded> m_loaded;
};

} // namespace attnlab
