#include "core/models/pretrained/model_folder.h"

#include "core/base/error.h"
#include "core/files/system.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace attnlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cachedModelPrefix = "models--";

std::string environmentText(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

} // namespace

fs::path huggingFaceCache()
{
    const fs::path home = homeFolder();
    for (const auto& [variable, below] :
         {std::pair{"HF_HUB_CACHE", ""}, {"HF_HOME", "hub"}, {"XDG_CACHE_HOME", "huggingface/hub"}})
        if (const std::string value = environmentText(variable); !value.empty())
            return (value.starts_with("~/") ? home / value.substr(2) : fs::path(value)) / below;
    return home / ".cache/huggingface/hub";
}

std::vector<std::string> cachedModelNames(const fs::path& cache)
{
    std::vector<std::string> names;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(cache, ignored))
        if (const std::string name = entry.path().filename().string(); name.starts_with(cachedModelPrefix))
            names.push_back(boost::replace_all_copy(name.substr(cachedModelPrefix.size()), "--", "/"));
    std::sort(names.begin(), names.end());
    return names;
}

std::optional<fs::path> cachedModelFolder(const fs::path& cache, const std::string& name)
{
    if (cache.empty())
        return std::nullopt;
    const fs::path model = cache / (std::string(cachedModelPrefix) + boost::replace_all_copy(name, "/", "--"));
    std::string revision;
    std::ifstream(model / "refs/main") >> revision;
    std::optional<fs::path> newest;
    std::error_code ignored;
    for (const auto& snapshot : fs::directory_iterator(model / "snapshots", ignored)) {
        if (snapshot.path().filename() == revision)
            return snapshot.path();
        if (!newest || snapshot.last_write_time(ignored) > fs::last_write_time(*newest, ignored))
            newest = snapshot.path();
    }
    return newest;
}

std::vector<fs::path> weightFiles(const fs::path& folder)
{
    std::error_code ignored;
    if (fs::exists(folder / "model.safetensors", ignored))
        return {folder / "model.safetensors"};
    std::vector<fs::path> shards;
    std::string pickle;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with("model-") && name.ends_with(".safetensors"))
            shards.push_back(entry.path());
        if (name.ends_with(".bin") || name.ends_with(".pt") || name.ends_with(".pth"))
            pickle = name;
    }
    if (shards.empty() && !pickle.empty())
        refuse("{}: has only pickle weights ({}), which can run code and are not read; it needs model.safetensors",
               folder.string(), pickle);
    if (shards.empty())
        refuse("{}: has no weights: model.safetensors is missing", folder.string());
    std::sort(shards.begin(), shards.end());
    return shards;
}

std::string SuggestedModel::downloadCommand() const
{
    return fmt::format("hf download {} config.json model.safetensors tokenizer.json tokenizer_config.json", name);
}

std::string SuggestedModel::absenceNote() const
{
    return fmt::format("{} is not on this machine. To fetch it ({} MB), run: {}", name, megabytes, downloadCommand());
}

const std::vector<SuggestedModel>& suggestedModels()
{
    static const std::vector<SuggestedModel> models{
        {"google-t5/t5-small", "T5, translates English to French", 243},
        {"google/flan-t5-small", "T5, follows instructions", 310},
        {"distilbert/distilgpt2", "GPT-2 with 6 layers, continues the text", 354},
        {"openai-community/gpt2", "GPT-2, continues the text", 549},
        {"google-bert/bert-base-uncased", "BERT, reads in both directions", 441},
        {"sentence-transformers/all-MiniLM-L6-v2", "BERT with 6 layers, reads in both directions", 91}};
    return models;
}

} // namespace attnlab
