#include "core/models/pretrained/model_folder.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/files/model_config.h"
#include "core/files/system.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <fstream>
#include <regex>

namespace attnlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cachedModelPrefix = "models--";

/// With ~, $NAME, ${NAME} and %NAME% replaced. A name that is not set stays.
fs::path expandedPath(std::string text)
{
    if (text == "~" || text.starts_with("~/") || text.starts_with("~\\"))
        text.replace(0, 1, homeFolder().string());
    const std::regex variable(R"(\$(\w+)|\$\{([^}]*)\}|%(\w+)%)");
    std::string path;
    for (std::smatch match; std::regex_search(text, match, variable); text = match.suffix().str()) {
        const char* value = std::getenv((match.str(1) + match.str(2) + match.str(3)).c_str());
        path += match.prefix().str() + (value != nullptr ? value : match.str());
    }
    return path + text;
}

/// Those that the index names or, without one, that a shard's own name implies: model-00001-of-00003.
std::set<std::string> shardNames(const fs::path& folder)
{
    std::set<std::string> names;
    const ModelConfig index = ModelConfig::optional(folder / "model.safetensors.index.json").section("weight_map");
    for (const auto& item : index.json().items())
        names.insert(fs::path(index.get<std::string>(item.key())).filename().string());
    if (!names.empty())
        return names;
    const std::regex numbered(R"(model-\d{5}-of-(0\d{4})\.safetensors)");
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with("model-") && name.ends_with(".safetensors"))
            names.insert(name);
        if (std::smatch match; std::regex_match(name, match, numbered))
            for (int shard = 1; shard <= std::stoi(match.str(1)); ++shard)
                names.insert(fmt::format("model-{:05}-of-{}.safetensors", shard, match.str(1)));
    }
    return names;
}

} // namespace

fs::path huggingFaceCache()
{
    for (const auto& [variable, below] : {std::pair{"HF_HUB_CACHE", ""},
                                          {"HUGGINGFACE_HUB_CACHE", ""},
                                          {"HF_HOME", "hub"},
                                          {"XDG_CACHE_HOME", "huggingface/hub"}})
        if (const char* value = std::getenv(variable); value != nullptr && *value != '\0')
            return expandedPath(value) / below;
    return homeFolder() / ".cache/huggingface/hub";
}

std::set<std::string> cachedModelNames(const fs::path& cache)
{
    std::set<std::string> names;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(cache, ignored))
        if (const std::string name = entry.path().filename().string(); name.starts_with(cachedModelPrefix))
            names.insert(boost::replace_all_copy(name.substr(cachedModelPrefix.size()), "--", "/"));
    return names;
}

fs::path cachedModelRoot(const fs::path& cache, const std::string& name)
{
    return cache / (std::string(cachedModelPrefix) + boost::replace_all_copy(name, "/", "--"));
}

std::optional<fs::path> cachedModelFolder(const fs::path& cache, const std::string& name)
{
    if (cache.empty())
        return std::nullopt;
    const fs::path model = cachedModelRoot(cache, name);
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
    for (const std::string& name : shardNames(folder))
        if (!fs::exists(shards.emplace_back(folder / name), ignored))
            refuse("{folder}: a shard of its weights is missing: {name}", folder.string(), name);
    std::string pickle;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (name.ends_with(".bin") || name.ends_with(".pt") || name.ends_with(".pth"))
            pickle = name;
    }
    if (shards.empty() && !pickle.empty())
        refuse("{folder}: has only pickle weights ({pickle}), which can run code and are not read; it needs "
               "model.safetensors",
               folder.string(), pickle);
    if (shards.empty())
        refuse("{folder}: has no weights: model.safetensors is missing", folder.string());
    return shards;
}

std::vector<std::string> SuggestedModel::files() const
{
    if (readsPictures)
        return {"model.safetensors", "preprocessor_config.json", "config.json"};
    return {"model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json"};
}

std::string SuggestedModel::absenceNote() const
{
    return say("{name} is not on this machine. To fetch it ({megabytes} MB), run: {command}", name, megabytes,
               downloadCommand());
}

const std::vector<SuggestedModel>& suggestedModels()
{
    static const std::vector<SuggestedModel> models{
        {"google-t5/t5-small", phrase("T5, translates English to French"), 243},
        {"google/flan-t5-small", phrase("T5, follows instructions"), 310},
        {"distilbert/distilgpt2", phrase("GPT-2 with 6 layers, continues the text"), 354},
        {"openai-community/gpt2", phrase("GPT-2, continues the text"), 549},
        {"HuggingFaceTB/SmolLM2-135M-Instruct", phrase("Llama, answers a question"), 272, false, true},
        {"google-bert/bert-base-uncased", phrase("BERT, reads in both directions"), 441},
        {"google-bert/bert-base-cased", phrase("BERT that keeps capitals"), 437},
        {"distilbert/distilbert-base-uncased", phrase("DistilBERT, reads in both directions"), 269},
        {"FacebookAI/roberta-base", phrase("RoBERTa, reads in both directions"), 501},
        {"sentence-transformers/all-MiniLM-L6-v2", phrase("BERT with 6 layers, reads in both directions"), 91},
        {defaultPictureModel, phrase("ViT, labels a picture"), 347, true}};
    return models;
}

const SuggestedModel* suggestedModel(const std::string& name)
{
    const int index = indexOf(suggestedModels(), name, &SuggestedModel::name);
    return index < 0 ? nullptr : &suggestedModels()[index];
}

} // namespace attnlab
