#pragma once

#include "core/formats/import/weight_file.h"
#include "core/scene/scene.h"

namespace attnlab {

/// What the user says about a file's weights. They are transposed first, so the labels are for what is shown.
struct ImportOptions {
    std::string axes; ///< the names of the leading axes, such as "layer,head", where the file has none
    bool transpose = false;
    bool trimPadding = false;
    std::string queries; ///< a sentence, a label on each line, or a sentence on each line
    std::string keys;
    bool relabel = false; ///< those replace the file's own labels
};

struct Import {
    Scene scene;
    std::string summary; ///< how the file was understood, in a few sentences
    std::string axes;    ///< as they were settled
};

/// A scene of a file's weights. `name` is the file's. Refuses labels or axes that do not fit, or leave a choice.
Import importWeights(WeightFile file, const ImportOptions& options, const std::string& name);

/// Every value that ImportOptions::axes can take for this array.
std::vector<std::string> axisChoices(const WeightArray& array);

/// The one matrix of an import, with its row labels. Refuses several, and numbers that are not finite.
Table oneTable(const ImportedWeights& weights);

/// Replaces an input of a scene with that.
void loadInput(Scene& scene, const std::string& key, const ImportedWeights& weights);

} // namespace attnlab
