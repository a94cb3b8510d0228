#include "core/models/translator_design.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/models/model_file.h"

#include <fmt/ranges.h>

#include <cmath>

namespace attnlab {
namespace {

void addScoreShapes(WeightShapes& shapes, const TranslatorDesign& design)
{
    const int d = design.stateWidth;
    const int a = design.attentionWidth;
    // At full pace these push the softmax into saturation early, where it no longer learns. Under Adam,
    // slowing W by 1/√d is the same as learning W′ and scoring with W′/√d.
    if (design.score == "general")
        shapes.push_back({"score.W", d, d, 1.0 / d, 1 / std::sqrt(d)});
    if (design.score == "concat")
        shapes.push_back(linearShape("score.W", 2 * d, a));
    if (design.score == "additive")
        shapes.insert(shapes.end(), {linearShape("score.Wq", d, a), linearShape("score.Wk", d, a), {"score.b", 1, a}});
    if (design.score == "concat" || design.score == "additive")
        shapes.push_back({"score.v", 1, a, 1 / std::sqrt(a)});
}

} // namespace

std::string_view nameOf(Wiring wiring)
{
    return wiringNames.at(static_cast<std::size_t>(wiring));
}

Wiring wiringNamed(std::string_view name)
{
    return static_cast<Wiring>(choiceIndex("wiring", name, {wiringNames.begin(), wiringNames.end()}));
}

void TranslatorDesign::validate() const
{
    if (std::find(trainableScores.begin(), trainableScores.end(), score) == trainableScores.end())
        refuse("there is no score '{}'; choose from {}", score, fmt::join(trainableScores, ", "));
    if (inputFeeding && wiring == Wiring::Bahdanau)
        refuse("input feeding belongs to the Luong wiring; the Bahdanau wiring already feeds the context to its GRU");
    requireWidths(embeddingWidth, stateWidth);
    requireBetween("the attention width", attentionWidth, 1, limits::dimensions);
}

WeightShapes TranslatorDesign::shapes(int sourcePieces, int targetPieces) const
{
    const int e = embeddingWidth;
    const int d = stateWidth;
    const bool bahdanau = wiring == Wiring::Bahdanau;
    const double spread = 1 / std::sqrt(e);
    WeightShapes all{{"source.embedding", sourcePieces, e, spread},
                     {"target.embedding", targetPieces, e, spread},
                     linearShape("combine.W", 2 * d + (bahdanau ? e : 0), e),
                     {"combine.b", 1, e},
                     {"output.b", 1, targetPieces}};
    addGruShapes(all, "encoder.forward", e, d / 2);
    addGruShapes(all, "encoder.backward", e, d / 2);
    addGruShapes(all, "decoder", e + (bahdanau ? d : 0) + (inputFeeding ? e : 0), d);
    if (wiring != Wiring::None)
        addScoreShapes(all, *this);
    return all;
}

TranslatorDesign TranslatorDesign::from(const Metadata& metadata)
{
    if (modelKindOf(metadata) != ModelKind::Translator)
        refuse("is a classifier, not a translator");
    TranslatorDesign design{.score = textEntry(metadata, "score"),
                            .wiring = wiringNamed(textEntry(metadata, "wiring")),
                            .inputFeeding = integerEntry(metadata, "input_feeding") != 0,
                            .embeddingWidth = integerEntry(metadata, "embedding_width"),
                            .stateWidth = integerEntry(metadata, "state_width"),
                            .attentionWidth = integerEntry(metadata, "attention_width")};
    design.validate();
    return design;
}

Metadata TranslatorDesign::metadata() const
{
    Metadata entries = modelMetadata(ModelKind::Translator);
    entries.insert({{"score", score},
                    {"wiring", std::string(nameOf(wiring))},
                    {"input_feeding", inputFeeding ? "1" : "0"},
                    {"embedding_width", std::to_string(embeddingWidth)},
                    {"state_width", std::to_string(stateWidth)},
                    {"attention_width", std::to_string(attentionWidth)}});
    return entries;
}

TranslatorParts TranslatorParts::from(TensorFile file)
{
    return {.design = TranslatorDesign::from(file.metadata),
            .task = textEntry(file.metadata, "task"),
            .source = Subwords(textEntry(file.blobs, "source.vocabulary")),
            .target = Subwords(textEntry(file.blobs, "target.vocabulary")),
            .weights = std::move(file.matrices)};
}

TensorFile TranslatorParts::file() const
{
    TensorFile file{
        design.metadata(), weights, {{"source.vocabulary", source.bytes()}, {"target.vocabulary", target.bytes()}}};
    file.metadata["task"] = task;
    return file;
}

} // namespace attnlab
