#include "core/training/classifier_loss.h"

#include "core/models/pooling_level.h"

namespace attnlab {

template <class T>
Loss classifierLoss(Tape<T>& tape, const std::vector<const EncodedDocument*>& batch, const LossOptions& options)
{
    std::vector<const std::vector<int>*> sentences; // of the whole batch
    std::vector<std::uint64_t> sentenceKeys;
    std::vector<int> wordCounts;
    std::vector<int> firstSentences;
    std::vector<int> sentenceCounts;
    std::vector<int> labels;
    for (const EncodedDocument* document : batch) {
        firstSentences.push_back(sizeOf(sentences));
        sentenceCounts.push_back(sizeOf(document->sentences));
        labels.push_back(document->label);
        for (std::uint64_t key = document->key << 16U; const std::vector<int>& sentence : document->sentences) {
            sentences.push_back(&sentence);
            sentenceKeys.push_back(key++ << 16U);
            wordCounts.push_back(sizeOf(sentence));
        }
    }
    const Packing words(std::move(wordCounts));
    const Packing documents(std::move(sentenceCounts));
    const Parameters<T> parameters = tape.parameters();
    const auto pooled = [&](const char* level, Variable<T> inputs, const Packing& packing) {
        return tape.keep(PoolingLevel<T>(parameters, level)).pool(tape, inputs, packing).attended.context;
    };

    const auto ids = words.arrange([&](int s, int w) { return (*sentences[s])[w]; });
    const Variable<T> embeddings =
        dropout(tape, gathered(tape, parameters.at("embedding"), ids),
                words.arrange([&](int s, int w) { return sentenceKeys[s] + 1 + w; }), options);
    const Variable<T> sentenceVectors =
        gathered(tape, dropout(tape, pooled("words", embeddings, words), sentenceKeys, options),
                 documents.arrange([&](int d, int s) { return firstSentences[d] + s; }));
    return crossEntropy(tape, affineLayer(parameters.at("output.classes"), parameters.at("output.b"), true),
                        pooled("sentences", sentenceVectors, documents), labels, options);
}

template Loss classifierLoss(Tape<float>&, const std::vector<const EncodedDocument*>&, const LossOptions&);
template Loss classifierLoss(Tape<double>&, const std::vector<const EncodedDocument*>&, const LossOptions&);

} // namespace attnlab
