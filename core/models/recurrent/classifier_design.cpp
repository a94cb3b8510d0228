#include "core/models/recurrent/classifier_design.h"

#include "core/base/lists.h"
#include "core/base/split.h"

#include <cmath>

namespace attnlab {

WeightShapes ClassifierDesign::shapes(int words, int classes) const
{
    const int d = stateWidth;
    const double spread = 1 / std::sqrt(d);
    WeightShapes all{
        {"embedding", words, embeddingWidth, 0.05}, {"output.classes", classes, d, spread}, {"output.b", 1, classes}};
    for (const std::string level : {"words", "sentences"}) {
        const int inputs = level == "words" ? embeddingWidth : d;
        addGruShapes(all, level + ".forward", inputs, d / 2);
        addGruShapes(all, level + ".backward", inputs, d / 2);
        all.insert(
            all.end(),
            {linearShape(level + ".pool.W", d, d), {level + ".pool.b", 1, d}, {level + ".pool.u", 1, d, spread}});
    }
    return all;
}

ClassifierParts ClassifierParts::from(TensorFile file)
{
    return {.design = {integerEntry(file.metadata, "embedding_width"), integerEntry(file.metadata, "state_width")},
            .task = textEntry(file.metadata, "task"),
            .vocabulary = WordList(textEntry(file.blobs, "vocabulary")),
            .labels = splitAtAny(textEntry(file.metadata, "labels"), "\n"),
            .weights = std::move(file.matrices)};
}

TensorFile ClassifierParts::file() const
{
    const Metadata metadata{{"attnlab", "1"},
                            {"kind", "classifier"},
                            {"task", task},
                            {"labels", listed(labels, "\n")},
                            {"embedding_width", std::to_string(design.embeddingWidth)},
                            {"state_width", std::to_string(design.stateWidth)}};
    return {metadata, weights, {{"vocabulary", vocabulary.bytes()}}};
}

} // namespace attnlab
