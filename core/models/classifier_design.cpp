#include "core/models/classifier_design.h"

#include "core/base/error.h"
#include "core/models/model_file.h"

#include <fmt/ranges.h>

#include <cmath>
#include <sstream>

namespace attnlab {

void ClassifierDesign::validate() const
{
    requireWidths(embeddingWidth, stateWidth);
}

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
    ClassifierParts parts{.design = ClassifierDesign::from(file.metadata),
                          .task = textEntry(file.metadata, "task"),
                          .vocabulary = WordList(textEntry(file.blobs, "vocabulary")),
                          .weights = std::move(file.matrices)};
    std::istringstream lines(textEntry(file.metadata, "labels"));
    for (std::string label; std::getline(lines, label);)
        parts.labels.push_back(label);
    return parts;
}

TensorFile ClassifierParts::file() const
{
    TensorFile file{design.metadata(), weights, {{"vocabulary", vocabulary.bytes()}}};
    file.metadata["task"] = task;
    file.metadata["labels"] = fmt::format("{}", fmt::join(labels, "\n"));
    return file;
}

} // namespace attnlab
