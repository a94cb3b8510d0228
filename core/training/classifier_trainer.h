#pragma once

#include "core/models/recurrent/classifier_design.h"
#include "core/text/documents.h"
#include "core/training/trainer.h"

namespace attnlab {

/// Word numbers, sentence by sentence. There is at least one sentence, and none is empty.
struct EncodedDocument {
    std::vector<std::vector<int>> sentences;
    int label = 0;
    std::uint64_t key = 0; ///< tells its dropout from that of other documents
};

/// The loss of the hierarchical network on documents of any sizes. tape.backward() then gives the gradient.
template <class T>
Loss classifierLoss(Tape<T>& tape, const std::vector<const EncodedDocument*>& batch, const LossOptions& options);

/// All the choices in training a hierarchical network. The defaults are those of `reviews-han`.
struct ClassifierRecipe {
    ClassifierDesign design;
    int vocabularySize = 8000;
    Schedule schedule{.epochs = 6,
                      .batchSize = 64,
                      .learningRate = 2e-3,
                      .warmUp = 0.1,
                      .labelSmoothing = 0,
                      .dropout = 0.5,
                      .adversarialStep = 0.6,
                      .validationShare = 0.02};
    std::string task; ///< stored in the model, for people: "Clothing reviews"

    void validate() const;
};

class ClassifierTrainer : public Trainer {
public:
    /// A document's words past the limit for a scene are left out.
    ClassifierTrainer(const ClassifierRecipe& recipe, const DocumentsFile& data);

private:
    ClassifierTrainer(const ClassifierRecipe& recipe, const DocumentsFile& data,
                      const std::vector<std::vector<Sentence>>& texts);

    Loss loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const override;
    TensorFile modelFile() const override;

    ClassifierRecipe m_recipe;
    WordList m_vocabulary;
    std::vector<std::string> m_labels;
    std::vector<EncodedDocument> m_documents;
};

} // namespace attnlab
