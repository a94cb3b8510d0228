#pragma once

#include "core/models/operations/weights.h"
#include "core/models/storage/model_file.h"
#include "core/text/word_list.h"

namespace attnlab {

/// The shape of a hierarchical attention network (Yang et al. 2016). The defaults are those of `reviews-han`.
struct ClassifierDesign {
    int embeddingWidth = 128;
    int stateWidth = 128; ///< at both levels; each direction of a GRU has half

    void validate() const { requireWidths(embeddingWidth, stateWidth); }
    WeightShapes shapes(int words, int classes) const;
};

/// Everything in a classifier's file.
struct ClassifierParts {
    ClassifierDesign design;
    std::string task; ///< for people: "Clothing reviews"
    WordList vocabulary;
    std::vector<std::string> labels; ///< none has a line break
    Weights weights;

    static ClassifierParts from(TensorFile file);
    TensorFile file() const;
};

} // namespace attnlab
