#pragma once

#include "core/base/work.h"
#include "core/models/translator_design.h"
#include "core/text/pairs.h"
#include "core/training/parallel_corpus.h"
#include "core/training/trainer.h"

#include <memory>

namespace attnlab {

/// The loss of predicting every target piece from the true pieces before it, for pairs of any lengths.
/// tape.backward() then gives the gradient.
template <class T>
Loss translatorLoss(Tape<T>& tape, const TranslatorDesign& design, std::vector<const EncodedPair*> batch,
                    const LossOptions& options);

class Translator;

/// All the choices in training a translator. The defaults are those of `en-fr-general`.
struct TranslatorRecipe {
    TranslatorDesign design;
    CorpusOptions corpus;
    Schedule schedule;
    std::string task; ///< stored in the model, for people: "English to French"
    /// The output bias starts as the pieces' log-frequencies. From zero it learns them so slowly that the network
    /// supplies them instead, by driving its states to a constant; a short run may never recover from that.
    bool startsFromFrequencies = false;

    void validate() const;
};

class TranslatorTrainer : public Trainer {
public:
    TranslatorTrainer(const TranslatorRecipe& recipe, ParallelCorpus corpus);
    /// First prepares the corpus, which takes seconds on a large file.
    TranslatorTrainer(const TranslatorRecipe& recipe, const std::vector<SentencePair>& pairs);

    /// The model as it stands. Later steps do not change it.
    std::shared_ptr<const Translator> snapshot() const;

    const ParallelCorpus& corpus() const { return m_corpus; }

private:
    Loss loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const override;
    TensorFile modelFile() const override { return parts().file(); }
    TranslatorParts parts() const;

    TranslatorRecipe m_recipe;
    ParallelCorpus m_corpus;
};

struct LengthQuality {
    int length = 0; ///< of the source, in words
    int sentences = 0;
    double quality = 0; ///< the mean of 1 − edit distance/longer length, over target pieces; 1 is perfect
};

/// Translates each source greedily and compares it with its target. One entry for each length that occurs,
/// shortest first. Both arguments must outlive the work.
Work<std::vector<LengthQuality>> qualityByLength(const Translator& model, const std::vector<SentencePair>& pairs);

} // namespace attnlab
