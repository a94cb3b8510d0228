#pragma once

#include "core/scene/scene_model.h"
#include "core/scene/variants.h"
#include "core/trace/attended_site.h"
#include "core/trace/graph.h"

// The scene models, and the pieces that several of them share.

namespace attnlab {

extern const SceneModel& vectorsModel;
extern const SceneModel& decoderModel;
extern const SceneModel& selfAttentionModel;
extern const SceneModel& transformerModel;
extern const SceneModel& poolingModel;
extern const SceneModel& trainedModel;
extern const SceneModel& importedModel;
extern const SceneModel& bytePairModel;
extern const SceneModel& costModel;

/// With a `standIn` it is optional, and starts as a copy of that.
InputSpec tableInput(const char* key, const std::string& description, const Shape& shape, Role role,
                     const char* labelPrefix, const std::string& standIn = {});
/// An optional row of numbers, which starts as `first` everywhere.
InputSpec optionalVector(const std::string& key, const std::string& description, const Extent& width, double first = 0);
/// The tables `keys` and, optionally, `values`.
std::vector<InputSpec> keyAndValueInputs(const std::string& keyDescription);
GivenInputs givenInputs(const std::shared_ptr<const Scene>& scene);
/// With tiles, a score can be typed over. The bias takes up the difference.
void offerScoreEdits(Sheet& sheet, int row);
/// For evaluating: it has the scene's inputs, and keeps no gradients.
std::unique_ptr<Graph> computingGraph(const std::shared_ptr<const Scene>& scene);
/// These queries with the scene's keys, and its values or else the keys again. Returns the contexts.
Work<Variable<double>> attendToGivenKeys(const Scene& scene, Graph& graph, Variable<double> queries);

/// The scene with every number drawn, by the first seed whose trace is `wanted`.
Scene drawnScene(Scene shapes, const std::function<bool(const Trace&)>& wanted = {});

/// Refuses a table that has a label twice.
void checkDistinct(const Scene& scene, const char* key);
/// Refuses numbers that overflowed, naming them.
void checkFinite(const Matrix& numbers, const std::string& what);

} // namespace attnlab
