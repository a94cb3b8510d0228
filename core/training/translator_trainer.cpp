#include "core/training/translator_trainer.h"

#include "core/models/translator.h"

namespace attnlab {
namespace {

const TranslatorRecipe& validated(const TranslatorRecipe& recipe)
{
    recipe.validate();
    return recipe;
}

} // namespace

void TranslatorRecipe::validate() const
{
    design.validate();
    corpus.validate();
    schedule.validate();
}

TranslatorTrainer::TranslatorTrainer(const TranslatorRecipe& recipe, const std::vector<SentencePair>& pairs)
    : Trainer(recipe.schedule), m_recipe(validated(recipe)), m_corpus(prepareCorpus(pairs, recipe.corpus))
{
    std::vector<std::uint64_t> fingerprints;
    for (const EncodedPair& pair : m_corpus.pairs)
        fingerprints.push_back(fingerprintOf(pair.source));
    begin(recipe.design.shapes(m_corpus.source.size(), m_corpus.target.size()), fingerprints);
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
