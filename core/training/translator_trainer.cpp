#include "core/training/translator_trainer.h"

#include "core/models/translator.h"

#include <cmath>
#include <numeric>

namespace attnlab {
namespace {

const TranslatorRecipe& validated(const TranslatorRecipe& recipe)
{
    recipe.validate();
    return recipe;
}

/// Of each target piece, counting one more than were seen.
FloatMatrix logFrequencies(const ParallelCorpus& corpus)
{
    Matrix counts(1, corpus.target.size(), 1);
    for (const EncodedPair& pair : corpus.pairs)
        for (const int id : pair.target)
            ++counts(0, id);
    const double total = std::accumulate(counts.values().begin(), counts.values().end(), 0.0);
    for (double& count : counts.values())
        count = std::log(count / total);
    return FloatMatrix(counts.span());
}

} // namespace

void TranslatorRecipe::validate() const
{
    design.validate();
    corpus.validate();
    schedule.validate();
}

TranslatorTrainer::TranslatorTrainer(const TranslatorRecipe& recipe, const std::vector<SentencePair>& pairs)
    : TranslatorTrainer(recipe, prepareCorpus(pairs, validated(recipe).corpus).finish())
{
}

TranslatorTrainer::TranslatorTrainer(const TranslatorRecipe& recipe, ParallelCorpus corpus)
    : Trainer(recipe.schedule), m_recipe(validated(recipe)), m_corpus(std::move(corpus))
{
    std::vector<std::uint64_t> fingerprints;
    for (const EncodedPair& pair : m_corpus.pairs)
        fingerprints.push_back(fingerprintOf(pair.source));
    begin(recipe.design.shapes(m_corpus.source.size(), m_corpus.target.size()), fingerprints);
    if (recipe.startsFromFrequencies)
        startFrom("output.b", logFrequencies(m_corpus));
}

Loss TranslatorTrainer::loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const
{
    std::vector<const EncodedPair*> batch;
    for (const int example : examples)
        batch.push_back(&m_corpus.pairs[example]);
    return translatorLoss(tape, m_recipe.design, std::move(batch), options);
}

TranslatorParts TranslatorTrainer::parts() const
{
    return {m_recipe.design, m_recipe.task, m_corpus.source, m_corpus.target, weights()};
}

std::shared_ptr<const Translator> TranslatorTrainer::snapshot() const
{
    return std::make_shared<const Translator>(parts());
}

TensorFile TranslatorTrainer::modelFile() const
{
    return parts().file();
}

} // namespace attnlab
