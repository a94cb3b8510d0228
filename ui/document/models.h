#pragma once

#include "core/models/model_library.h"
#include "core/scene/scene_model.h"
#include "ui/platform/places.h"

#include <QString>

namespace attnlab {

constexpr const char* defaultTranslator = "en-fr-general";
constexpr const char* firstSentence = "I have a black cat.";

Environment programEnvironment();

/// Saves into the user's models, under a name that is free, and returns that name.
std::string keepModel(const TrainedModel& model, const std::string& name);

/// A scene that runs a model file on a text. The model joins the choice for as long as the program runs.
Scene sceneForModelFile(const QString& path, const std::string& text);

} // namespace attnlab
