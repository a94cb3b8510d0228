#pragma once

#include "core/formats/weight_file.h"
#include "core/scene/scene.h"

namespace attnlab {

/// What the user says about a file's weights. They are transposed first, so the labels are for what is shown.
struct ImportOptions {
    std::string axes; ///< the names of the leading axes, such as "layer,head"; by default they are judged
    bool transpose = false;
    bool trimPadding = false;
    std::string queries; ///< a sentence, a label on each line, or a sentence on each line
    std::string keys;
};

struct Import {
    Scene scene;
    std::string summary; ///< how the file was understood, in a few sentences
    std::string axes;    ///< as they were settled
};

/// A scene of a file's weights. `name` is the file's. Refuses labels or axes that do not fit.
Import importWeights(WeightFile file, const ImportOptions& options, const std::string& name);

/// Every value that ImportOptions::axes can take for this file; none if there is no choice.
std::vector<std::string> axisChoices(const WeightFile& file);

/// Replaces an input of a scene with the one matrix of an import, and takes its row labels.
void loadInput(Scene& scene, const std::string& key, const ImportedWeights& weights);

} // namespace attnlab
