#pragma once

#include "core/attention/attention.h"
#include "core/base/work.h"
#include "core/models/recurrent/classifier_design.h"
#include "core/models/recurrent/pooling_level.h"

// n is the number of words in a sentence or of sentences in a document, and d the state width.

namespace attnlab {

/// One level at work: a bidirectional GRU, then attention pooling.
struct PooledSequence {
    FloatMatrix states; ///< h, n × d: [forward state; backward state]
    FloatMatrix keys;   ///< uᵢ = tanh(hᵢ·W + b), n × d
    /// One row: the scores uᵢ·u, the weights α, and as its context the pooled vector Σ αᵢ·hᵢ.
    Attended<float> attended;
};

struct ClassifiedSentence {
    Sentence words;
    PooledSequence pooled; ///< its context is the sentence vector
};

struct Classification {
    std::vector<ClassifiedSentence> sentences;
    PooledSequence document;   ///< its context is the document vector
    FloatMatrix logits;        ///< document vector·Wout + bout, 1 × classes
    FloatMatrix probabilities; ///< softmax(logits)
    int label = 0;             ///< the likeliest, as an index into Classifier::labels()
};

/// A trained hierarchical attention network. Immutable, so any number of threads may share one.
class Classifier {
public:
    /// Refuses weights that do not fit the design, the vocabulary and the labels.
    explicit Classifier(ClassifierParts parts);
    Classifier(Classifier&&) = default; // no copy: the layers point into the weights

    /// Refuses an empty or overlong text. The model must outlive the work.
    Work<Classification> classify(std::string text, Normalizer normalizer = {}) const;

    const ClassifierParts& parts() const { return m_parts; }
    const std::vector<std::string>& labels() const { return m_parts.labels; }
    /// Wout, d × classes
    FloatMatrix outputWeights() const { return m_parts.weights.at("output.classes").transposed(); }
    const FloatMatrix& outputBias() const { return m_parts.weights.at("output.b"); }

private:
    ClassifierParts m_parts;
    PoolingLevel<float> m_wordLevel;
    PoolingLevel<float> m_sentenceLevel;
};

} // namespace attnlab
