#include "core/scene/kinds/kinds.h"
#include "core/trace/language/merge_walk.h"

// Byte-pair encoding learns its merges from a typed text, and then encodes another.

namespace attnlab {
namespace {

constexpr int mostMerges = 2000;
constexpr std::size_t longestMergedBytes = 200'000;

class BytePairModel : public SceneModel {
public:
    std::string name() const override { return "bpe"; }
    bool scoreIsInScene() const override { return false; }

    std::vector<Scene> starters() const override
    {
        return {{.title = say("Tokens, merge by merge"),
                 .model = "bpe",
                 .settings = {{"text", std::string("walk walked walking talk talked talking")},
                              {"merges", 6},
                              {"encode", std::string("stalking")}}}};
    }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {.settings = {{"text", say("text"), std::string(), 0, 0, true},
                             {"merges", say("merges"), 6, 0, mostMerges, true},
                             {"encode", say("then encode"), std::string(), 0, 0, true}}};
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        if (!scene.settings.contains("text"))
            refuse("a {name} scene needs {key}", name(), "“text”");
        for (const char* key : {"text", "encode"})
            if (const std::size_t bytes = scene.setting<std::string>(key).size(); bytes > longestMergedBytes)
                refuse("{key} has {bytes} bytes, past the limit of {limit}", key, bytes, longestMergedBytes);
    }

    void settingChanged(Scene& scene, const std::string& key, const Scene& /*before*/) const override
    {
        if (key == "text")
            scene.source.clear();
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        return bytePairTrace(scene->setting<std::string>("text"), scene->setting("merges", 6),
                             scene->setting<std::string>("encode"));
    }
};

} // namespace

constinit const SceneModel& bytePairModel = BytePairModel();

} // namespace attnlab
