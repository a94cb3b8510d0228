#pragma once

#include "core/base/phrase.h"

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

// Where Hugging Face models lie on this machine. Nothing here uses the network.

namespace attnlab {

/// As huggingface_hub finds it: HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME/hub, or huggingface/hub in XDG_CACHE_HOME
/// or ~/.cache.
std::filesystem::path huggingFaceCache();

/// The names of the models in a cache, such as "google-t5/t5-small".
std::set<std::string> cachedModelNames(const std::filesystem::path& cache);
/// Where all of a model's versions are, or would be.
std::filesystem::path cachedModelRoot(const std::filesystem::path& cache, const std::string& name);
/// The snapshot of the main branch, or else the newest one.
std::optional<std::filesystem::path> cachedModelFolder(const std::filesystem::path& cache, const std::string& name);

/// model.safetensors, or else its shards. Refuses a folder without all of them, saying so if it has pickled weights.
std::vector<std::filesystem::path> weightFiles(const std::filesystem::path& folder);

struct SuggestedModel {
    std::string name;
    Phrase description;
    int megabytes = 0;
    bool readsPictures = false;
    bool chats = false;

    /// Only those that this program needs. A folder counts as a model once it has the last, config.json.
    std::vector<std::string> files() const;
    std::string downloadCommand() const { return "attnlab fetch " + name; }
    /// Says that it is not on this machine, how large it is, and the command.
    std::string absenceNote() const;
};

/// The models whose results are checked against transformers.
const std::vector<SuggestedModel>& suggestedModels();
/// Null for any other name.
const SuggestedModel* suggestedModel(const std::string& name);
constexpr const char* defaultPictureModel = "google/vit-base-patch16-224";

} // namespace attnlab
