#include "core/training/classifier_loss.h"

#include "core/training/attention_layers.h"

namespace attnlab {
namespace {

/// One row for each sequence: Σ αᵢ·hᵢ, with h from a bidirectional GRU and α = softmax(tanh(hᵢ·W + b)·u).
template <class T>
Variable<T> pooledLevel(Tape<T>& tape, const std::string& level, Variable<T> inputs, const Packing& packing)
{
    const Layers<T> layers{tape};
    const AttentionLayers<T> attention(tape, packing);
    const Variable<T> states = bidirectionalGru(tape, level, inputs, packing);
    const Variable<T> keys =
        layers.tanh(layers.affine(states, tape.parameter(level + ".pool.W"), tape.parameter(level + ".pool.b")));
    const Variable<T> queries = layers.gather(tape.parameter(level + ".pool.u"), std::vector(packing.sequences(), 0));
    return attention.weightedSum(attention.softmax(attention.dotScores(queries, keys, 1)), states);
}

} // namespace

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
    const Layers<T> layers{tape};

    const Variable<T> embeddings = layers.dropout(
        layers.gather(tape.parameter("embedding"), words.arrange([&](int s, int w) { return (*sentences[s])[w]; })),
        words.arrange([&](int s, int w) { return sentenceKeys[s] + 1 + w; }), options);
    const Variable<T> sentenceVectors =
        layers.gather(layers.dropout(pooledLevel(tape, "words", embeddings, words), sentenceKeys, options),
                      documents.arrange([&](int d, int s) { return firstSentences[d] + s; }));
    const Variable<T> documentVectors = pooledLevel(tape, "sentences", sentenceVectors, documents);
    return layers.crossEntropy(documentVectors, tape.parameter("output.classes"), tape.parameter("output.b"), labels,
                               options);
}

template Loss classifierLoss(Tape<float>&, const std::vector<const EncodedDocument*>&, const LossOptions&);
template Loss classifierLoss(Tape<double>&, const std::vector<const EncodedDocument*>&, const LossOptions&);

} // namespace attnlab
