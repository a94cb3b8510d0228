#include "core/models/classifier.h"

#include "core/base/limits.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

PoolingParameters poolingParametersOf(const Weights& weights, const std::string& level)
{
    return {weights.at(level + ".pool.W"), weights.at(level + ".pool.b"), weights.at(level + ".pool.u")};
}

ClassifierParts checkedParts(ClassifierParts parts)
{
    parts.design.validate();
    if (parts.labels.size() < 2)
        refuse("is damaged: a classifier needs at least two labels");
    const WeightShapes shapes = parts.design.shapes(parts.vocabulary.size(), sizeOf(parts.labels));
    parts.weights = checkedWeights(std::move(parts.weights), shapes);
    return parts;
}

PooledSequence pooledSequence(const BidirectionalGru& gru, const PoolingParameters& pooling, FloatMatrix inputs,
                              const Normalizer& normalizer)
{
    PooledSequence pooled{.inputs = std::move(inputs)};
    pooled.states = gru.states(pooled.inputs);
    pooled.keys = tanhOf(affine(pooled.states, pooling.weights, pooling.bias));
    const Attention<float> attention({.normalizer = normalizer}, pooling.query.cols(), pooled.keys, pooled.states);
    pooled.attended = attention.attend(pooling.query);
    return pooled;
}

} // namespace

Classifier::Classifier(ClassifierParts parts)
    : m_parts(checkedParts(std::move(parts))), m_wordGru(m_parts.weights, "words"),
      m_sentenceGru(m_parts.weights, "sentences"), m_wordPooling(poolingParametersOf(m_parts.weights, "words")),
      m_sentencePooling(poolingParametersOf(m_parts.weights, "sentences")),
      m_outputWeights(m_parts.weights.at("output.classes").transposed())
{
}

Classification Classifier::classify(std::string_view text, const Normalizer& normalizer,
                                    const std::stop_token& stop) const
{
    std::vector<Sentence> sentences = splitSentences(text);
    std::size_t words = 0;
    for (const Sentence& sentence : sentences)
        words += sentence.size();
    if (words == 0)
        refuse("the text is empty, so there is nothing to classify");
    if (words > limits::words)
        refuse("the text has {} words and marks, which is past the limit of {}", words, limits::words);

    Classification result;
    FloatMatrix sentenceVectors;
    for (Sentence& sentence : sentences) {
        if (stop.stop_requested())
            throw Cancelled();
        ClassifiedSentence read{.words = std::move(sentence)};
        FloatMatrix embeddings;
        for (const std::string& word : read.words) {
            const int id = m_parts.vocabulary.idOf(word);
            read.known.push_back(id != WordList::unknown);
            embeddings.appendRows(m_parts.weights.at("embedding").span().middleRows(id, 1));
        }
        read.pooled = pooledSequence(m_wordGru, m_wordPooling, std::move(embeddings), normalizer);
        sentenceVectors.appendRows(read.pooled.attended.context);
        result.sentences.push_back(std::move(read));
    }
    result.document = pooledSequence(m_sentenceGru, m_sentencePooling, std::move(sentenceVectors), normalizer);
    result.logits = affine(result.document.attended.context, outputWeights(), outputBias());
    result.probabilities = softmaxOf(result.logits);
    if (!allFinite(result.probabilities))
        refuse("the model's numbers are too large: a probability is not finite");
    result.label = argMax(result.logits.row(0));
    return result;
}

} // namespace attnlab
