#include "core/models/classifier_design.h"

#include "core/base/error.h"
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

ClassifierDesign ClassifierDesign::from(const Metadata& metadata)
{
    if (modelKindOf(metadata) != ModelKind::Classifier)
        refuse("is a translator, not a classifier");
    const ClassifierDesign design{integerEntry(metadata, "embedding_width"), integerEntry(metadata, "state_width")};
    design.validate();
    return design;
}

Metadata ClassifierDesign::metadata() const
{
    Metadata entries = modelMetadata(ModelKind::Classifier);
    entries.insert({{"embedding_width", std::to_string(embeddingWidth)}, {"state_width", std::to_string(stateWidth)}});
    return entries;
}

ClassifierParts ClassifierParts::from(TensorFile file)
{
    return {.design = ClassifierDesign::from(file.metadata),
            .task = textEntry(file.metadata, "task"),
            .vocabulary = WordList(textEntry(file.blobs, "vocabulary")),
            .labels = splitAtAny(textEntry(file.metadata, "labels"), "\n"),
            .weights = std::move(file.matrices)};
}

TensorFile ClassifierParts::file() const
{
    TensorFile file{design.metadata(), weights, {{"vocabulary", vocabulary.bytes()}}};
    file.metadata["task"] = task;
    file.metadata["labels"] = listed(labels, "\n");
    return file;
}

} // namespace attnlab
