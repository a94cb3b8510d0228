#pragma once

#include "core/models/model_library.h"
#include "core/scene/scene_model.h"

namespace attnlab {

class Translator;
struct Translation;

Trace translatorTrace(const std::shared_ptr<const Scene>& scene, const std::shared_ptr<const Translator>& model,
                      const std::stop_token& stop);
Trace classifierTrace(const std::shared_ptr<const Scene>& scene, const std::shared_ptr<const Classifier>& model,
                      const std::stop_token& stop);
Trace pretrainedTrace(const Scene& scene, const std::shared_ptr<const Transformer>& model, const std::stop_token& stop);

/// The encoder reading the sentence: one stage for each piece, then the backward pass and the keys.
std::vector<std::string> encoderStages(const std::vector<std::string>& pieces);
Sheet encoderSheet(const Translation& translation, const std::vector<std::string>& pieces, const SheetRequest& request);
Diagram wiringDiagram(const TranslatorDesign& design);

/// Models compute in float, and traces hold double.
inline Matrix widened(const FloatMatrix& numbers)
{
    return Matrix(numbers.span());
}

inline Attended<double> widened(const Attended<float>& numbers)
{
    return {widened(numbers.scores),  numbers.blocked, widened(numbers.weights),
            widened(numbers.context), numbers.centres, numbers.sparse};
}

} // namespace attnlab
