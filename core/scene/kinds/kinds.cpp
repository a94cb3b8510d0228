#include "core/scene/kinds/kinds.h"

#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/scene/edits.h"

namespace attnlab {

const std::vector<const SceneModel*>& sceneModels()
{
    static const std::vector<const SceneModel*> models{&vectorsModel,     &decoderModel,  &selfAttentionModel,
                                                       &transformerModel, &poolingModel,  &trainedModel,
                                                       &importedModel,    &bytePairModel, &costModel};
    return models;
}

InputSpec tableInput(const char* key, const std::string& description, const Shape& shape, Role role,
                     const char* labelPrefix, const std::string& standIn)
{
    InputSpec spec{key, description, InputSpec::Kind::Table, shape, role, labelPrefix, nullptr, false, standIn};
    if (!standIn.empty())
        spec.initial = [standIn](const Scene& scene, const Sizes&) { return scene.numbers(standIn); };
    return spec;
}

InputSpec optionalVector(const std::string& key, const std::string& description, const Extent& width, double first)
{
    return {.key = key,
            .description = description,
            .shape = {{}, width},
            .initial = [=](const Scene&, const Sizes& sizes) { return Matrix(1, sizes.total(width), first); }};
}

std::vector<InputSpec> keyAndValueInputs(const std::string& keyDescription)
{
    const Shape values{{axis::keys}, {axis::valueWidth}};
    return {tableInput("keys", keyDescription, {{axis::keys}, {axis::keyWidth}}, Role::Key, "k"),
            tableInput("values", say("summed in place of the keys"), values, Role::Value, "v", "keys")};
}

GivenInputs givenInputs(const std::shared_ptr<const Scene>& scene)
{
    return {std::make_shared<const AttentionOptions>(attentionOf(*scene)),
            [scene](const std::string& key) { return scene->find(key); }};
}

void offerScoreEdits(Sheet& sheet, int row)
{
    if (!sheet.panel().tiling)
        return;
    Block& scores = sheet.block(sheet.panel().scores);
    const Block* bias = sheet.find("biasRow");
    Matrix plain = scores.numbers;
    for (int key = 0; bias != nullptr && key < plain.rows(); ++key)
        plain(key, 0) -= bias->numbers(0, key);
    scores.force = [plain, row](Scene& scene, int key, int /*col*/, double value) {
        if (scene.find("bias") == nullptr)
            setPresent(scene, "bias", true);
        setNumber(scene, {"bias", row, key}, value - plain(key, 0));
    };
}

std::unique_ptr<Graph> computingGraph(const std::shared_ptr<const Scene>& scene)
{
    auto graph = std::make_unique<Graph>(givenInputs(scene).options);
    for (const InputSpec& spec : layoutOf(*scene).inputs)
        if (const Matrix* numbers = scene->find(spec.key))
            graph->learned[spec.key] = {*numbers};
    return graph;
}

Work<Variable<double>> attendToGivenKeys(const Scene& scene, Graph& graph, Variable<double> queries)
{
    graph.keys = scene.labels("keys", "k");
    return graph.attend(scene.attention, queries, graph.learned.at("keys"),
                        graph.learned.at(scene.inputs.contains("values") ? "values" : "keys"));
}

Scene drawnScene(Scene shapes, const std::function<bool(const Trace&)>& wanted)
{
    shapes.attention.score.kind = shapes.model->defaultScore();
    std::uint64_t seed = 0;
    do
        randomize(shapes, ++seed);
    while (wanted && !wanted(evaluate(shapes)));
    return shapes;
}

void checkDistinct(const Scene& scene, const char* key)
{
    std::set<std::string> seen;
    for (const std::string& label : scene.inputs.at(key).labels)
        if (!seen.insert(label).second)
            refuse("{key} has {label} twice", key, inQuotes(label));
}

void checkFinite(const Matrix& numbers, const std::string& what)
{
    if (!allFinite(numbers))
        refuse("the numbers are too large: {what} overflows", what);
}

} // namespace attnlab
