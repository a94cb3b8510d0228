#include "core/training/classifier_trainer.h"

#include "core/base/limits.h"
#include "core/models/classifier.h"
#include "core/models/model_file.h"

namespace attnlab {
namespace {

std::vector<std::vector<Sentence>> trainingTexts(const ClassifierRecipe& recipe, const DocumentsFile& data)
{
    recipe.validate();
    if (data.documents.empty() || data.labels.size() < 2)
        refuse("training needs documents, and at least two labels");
    std::vector<std::vector<Sentence>> texts;
    for (const LabelledDocument& document : data.documents) {
        std::vector<Sentence>& sentences = texts.emplace_back(splitSentences(document.text));
        if (sentences.empty() || document.label < 0 || document.label >= sizeOf(data.labels))
            refuse("document {} has no text or no label", texts.size());
        for (int room = limits::words; Sentence & sentence : sentences) {
            sentence.resize(std::min(sizeOf(sentence), room));
            room -= sizeOf(sentence);
        }
        std::erase(sentences, Sentence{});
    }
    return texts;
}

} // namespace

void ClassifierRecipe::validate() const
{
    design.validate();
    requireBetween("the size of the vocabulary", vocabularySize, 2, 100'000);
    schedule.validate();
}

ClassifierTrainer::ClassifierTrainer(const ClassifierRecipe& recipe, const DocumentsFile& data)
    : ClassifierTrainer(recipe, data, trainingTexts(recipe, data))
{
}

ClassifierTrainer::ClassifierTrainer(const ClassifierRecipe& recipe, const DocumentsFile& data,
                                     const std::vector<std::vector<Sentence>>& texts)
    : Trainer(recipe.schedule), m_recipe(recipe), m_vocabulary(WordList::learn(texts, recipe.vocabularySize)),
      m_labels(data.labels)
{
    std::vector<std::uint64_t> fingerprints;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        EncodedDocument document{.label = data.documents[i].label, .key = i};
        std::uint64_t fingerprint = fingerprintOf({});
        for (const Sentence& sentence : texts[i]) {
            std::vector<int>& ids = document.sentences.emplace_back();
            for (const std::string& word : sentence)
                ids.push_back(m_vocabulary.idOf(word));
            fingerprint = fingerprintOf(ids, fingerprint);
        }
        m_documents.push_back(std::move(document));
        fingerprints.push_back(fingerprint);
    }
    begin(recipe.design.shapes(m_vocabulary.size(), sizeOf(m_labels)), fingerprints);
}

Loss ClassifierTrainer::loss(Tape<float>& tape, std::span<const int> examples, const LossOptions& options) const
{
    std::vector<const EncodedDocument*> batch;
    for (const int example : examples)
        batch.push_back(&m_documents[example]);
    return classifierLoss(tape, batch, options);
}

ClassifierParts ClassifierTrainer::parts() const
{
    return {m_recipe.design, m_recipe.task, m_vocabulary, m_labels, weights()};
}

TensorFile ClassifierTrainer::modelFile() const
{
    return parts().file();
}

std::shared_ptr<const Classifier> ClassifierTrainer::snapshot() const
{
    return std::make_shared<const Classifier>(parts());
}

} // namespace attnlab
