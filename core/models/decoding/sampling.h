#pragma once

#include "core/models/decoding/beam_search.h"

#include <optional>

// Drawing the next word at random, in place of taking the likeliest.

namespace attnlab {

struct Sampling {
    double temperature = 1;
    int topK = 0; ///< 0 keeps all
    double topP = 1;
    int seed = 0;
    std::map<int, double> draws; ///< by step, in place of the seed's

    /// Refusals name the key of the scene file.
    void check() const;
    /// r in [0, 1), the same on every platform.
    double drawAt(int step) const;
    bool operator==(const Sampling&) const = default;
};

struct Candidate {
    Piece piece;
    int rank = 0; ///< 0 for the likeliest
    double logit = 0;
    double probability = 0; ///< the softmax of logit/T among the top k
    double share = 0;       ///< the same, renormalized among those that top-p keeps
    double runningSum = 0;  ///< of the shares, this one included
    double tempered = 0;    ///< the softmax of logit/T among all words
};

struct Draw {
    static constexpr int mostListed = 50;

    double number = 0; ///< r
    int vocabulary = 0;
    double temperature = 1;
    int topK = 0;
    double topP = 1;
    int inTopK = 0;
    int kept = 0;
    double keptProbability = 0;
    std::vector<Candidate> likeliest; ///< kept or not
    Candidate drawn;
};

using PieceName = std::function<std::string(int id)>;

/// Temperature, top-k, softmax, top-p, and the word whose stretch of the running sum holds r. The logits are finite.
template <class T>
Draw drawWord(std::span<const T> logits, const Sampling& sampling, int step, const PieceName& name);

/// The choice of one word.
struct WordChoice {
    std::vector<Prediction> likeliest; ///< best first
    Prediction chosen;
    bool forced = false;
    std::optional<Draw> draw; ///< with sampling, unless the word is forced
};

/// From a row of logits: the `forced` id if there is one, else a draw if there is `sampling`, else the likeliest.
/// Refuses logits that are not finite.
template <class T>
WordChoice chooseWord(const BasicMatrix<T>& logits, int listed, std::optional<int> forced,
                      const std::optional<Sampling>& sampling, int step, const PieceName& name);

/// For a beam search: the forced word, or else those listed.
std::vector<Continuation> continuationsOf(const WordChoice& choice);

} // namespace attnlab
