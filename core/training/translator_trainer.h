#pragma once

#include "core/base/work.h"
#include "core/models/transformer/transformer_design.h"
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
/// A decoder alone reads the source and goes on with the target.
template <class T>
Loss translatorLoss(Tape<T>& tape, const TransformerDesign& design, const std::vector<const EncodedPair*>& batch,
                    const LossOptions& options);

/// All the choices in training a translator. The defaults are those of `en-fr-general`.
template <class Design>
struct PairRecipe {
    Design design;
    CorpusOptions corpus;
    Schedule schedule;
    std::string task; ///< stored in the model, for people: "English to French"
    /// The output bias starts as the pieces' log-frequencies. From zero it learns them so slowly that the network
    /// supplies them instead, by driving its states to a constant; a short run may never recover from that.
    bool startsFromFrequencies = false;

    void validate() const;
};
using TranslatorRecipe = PairRecipe<TranslatorDesign>;
using TransformerRecipe = PairRecipe<TransformerDesign>;
/// That of `en-fr-transformer`.
constexpr Schedule transformerSchedule{.epochs = 10, .learningRate = 3e-3};

template <class Design>
class PairTrainer : public Trainer {
public:
    PairTrainer(const PairRecipe<Design>& recipe, ParallelCorpus corpus);
    /// First prepares the corpus, which takes seconds on a large file.
    PairTrainer(const PairRecipe<Design>& recipe, const std::vector<SentencePair>& pairs);

    /// The model as it stands. Later steps do not change it.
    std::shared_ptr<const typename Design::Model> snapshot() const;

    const ParallelCorpus& corpus() const { return m_corpus; }

private:
    Loss loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const override;
    TensorFile modelFile() const override { return parts().file(); }
    PairParts<Design> parts() const;

    PairRecipe<Design> m_recipe;
    ParallelCorpus m_corpus;
};
using TranslatorTrainer = PairTrainer<TranslatorDesign>;
using TransformerTrainer = PairTrainer<TransformerDesign>;

struct LengthQuality {
    int length = 0; ///< of the source, in words
    int sentences = 0;
    double quality = 0; ///< the mean of 1 − edit distance/longer length, over target pieces; 1 is perfect
};

/// Translates each source greedily and compares it with its target. One entry for each length that occurs,
/// shortest first. Both arguments must outlive the work.
Work<std::vector<LengthQuality>> qualityByLength(const Translator& model, const std::vector<SentencePair>& pairs);

} // namespace attnlab
