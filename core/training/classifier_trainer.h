#pragma once

#include "core/models/classifier_design.h"
#include "core/text/documents.h"
#include "core/training/classifier_loss.h"
#include "core/training/trainer.h"

#include <memory>

namespace attnlab {

class Classifier;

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

    /// The model as it stands. Later steps do not change it.
    std::shared_ptr<const Classifier> snapshot() const;

private:
    ClassifierTrainer(const ClassifierRecipe& recipe, const DocumentsFile& data,
                      const std::vector<std::vector<Sentence>>& texts);

    Loss loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const override;
    TensorFile modelFile() const override;
    ClassifierParts parts() const;

    ClassifierRecipe m_recipe;
    WordList m_vocabulary;
    std::vector<std::string> m_labels;
    std::vector<EncodedDocument> m_documents;
};

} // namespace attnlab
