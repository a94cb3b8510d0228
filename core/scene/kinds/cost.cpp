#include "core/scene/kinds/kinds.h"
#include "core/trace/variants/cost_walk.h"

// What attention costs at a length, for the shape of a real model or one's own.

namespace attnlab {
namespace {

constexpr std::array shapeKeys{"layers", "heads", "head_width", "kv_heads", "window", "window_layers", "latent"};

/// From the models' papers and their config.json. A saving that a model lacks has a usual size.
struct PublishedShape {
    Term name;
    std::array<int, shapeKeys.size()> sizes;
    int uses; ///< its row of the table
};

const std::vector<PublishedShape> publishedShapes{
    {{"Llama 2 7B"}, {32, 32, 128, 8, 4096, 32, 576}, 0},  {{"Llama 3 8B"}, {32, 32, 128, 8, 4096, 32, 576}, 1},
    {{"Llama 3 70B"}, {80, 64, 128, 8, 4096, 80, 576}, 1}, {{"Mistral 7B"}, {32, 32, 128, 8, 4096, 32, 576}, 2},
    {{"gpt-oss-120b"}, {36, 64, 64, 8, 128, 18, 576}, 2},  {{"DeepSeek-V2"}, {60, 128, 128, 8, 4096, 60, 576}, 3}};

const PublishedShape& shapeOf(const Scene& scene)
{
    const int index = indexOf(publishedShapes, scene.setting<std::string>("shape"),
                              [](const PublishedShape& shape) { return shape.name.name; });
    return publishedShapes[std::max(index, 0)];
}

/// The scene's own, or else the published one.
int sizeIn(const Scene& scene, std::size_t place)
{
    const int size = scene.setting(shapeKeys.at(place), shapeOf(scene).sizes.at(place));
    return scene.settings.contains(shapeKeys.at(place)) || (place != 3 && place != 5)
               ? size
               : std::min(size, sizeIn(scene, place == 3 ? 1 : 0));
}

class CostModel : public SceneModel {
public:
    std::string name() const override { return "cost"; }
    bool scoreIsInScene() const override { return false; }
    std::vector<Scene> starters() const override { return {{.title = say("What attention costs"), .model = "cost"}}; }

    SceneLayout layout(const Scene& scene) const override
    {
        constexpr int longest = 1 << 24;
        SceneLayout layout{
            .settings = {choiceSetting("shape", say("model"), collect(publishedShapes, &PublishedShape::name), true),
                         {.key = "tokens",
                          .title = say("tokens"),
                          .fallback = 4096,
                          .least = 1,
                          .most = longest,
                          .prominent = true,
                          .slides = true},
                         {"bytes", say("bytes a number"), 2, 1, 8}}};
        const std::array titles{say("layers"),          say("heads"),  say("head dimension"),
                                say("key-value heads"), say("window"), say("layers with a window"),
                                say("latent dimension")};
        for (std::size_t i = 0; i < shapeKeys.size(); ++i)
            layout.settings.push_back({shapeKeys.at(i), titles.at(i), sizeIn(scene, i), 1, longest});
        return layout;
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        for (const auto& [part, whole] : {std::pair(3, 1), std::pair(5, 0)})
            if (sizeIn(scene, part) > sizeIn(scene, whole))
                refuse("{key} is {value}, but must be from {least} to the limit of {limit}", shapeKeys.at(part),
                       sizeIn(scene, part), 1, sizeIn(scene, whole));
    }

    void settingChanged(Scene& scene, const std::string& key, const Scene& /*before*/) const override
    {
        if (key == "shape")
            std::erase_if(scene.settings, [](const auto& entry) { return isAmong(entry.first, shapeKeys); });
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        const auto size = [&](std::size_t place) { return static_cast<double>(sizeIn(*scene, place)); };
        bool published = true;
        for (std::size_t i = 0; i < shapeKeys.size(); ++i)
            published = published && sizeIn(*scene, i) == shapeOf(*scene).sizes.at(i);
        Trace trace = costTrace({1.0 * scene->setting("tokens", 4096), size(0), size(1), size(2),
                                 1.0 * scene->setting("bytes", 2), size(3), size(4), size(5), size(6)},
                                shapeOf(*scene).name.name, published ? shapeOf(*scene).uses : -1);
        trace.origin = termOf(published ? Origin::Published : Origin::HandSet);
        co_return trace;
    }
};

} // namespace

constinit const SceneModel& costModel = CostModel();

} // namespace attnlab
