#pragma once

#include "core/base/work.h"
#include "core/text/pairs.h"
#include "core/text/subwords.h"

#include <cstdint>
#include <set>

namespace attnlab {

/// How text becomes pieces. The defaults are those of the bundled models.
struct CorpusOptions {
    int sourcePieces = 4000;
    int targetPieces = 4000;
    Segmentation segmentation = Segmentation::Subwords;
    int longestSentence = 100; ///< in pieces; a pair with a longer side is left out

    void validate() const;
};

/// Piece numbers. Both sides end with Subwords::stop.
struct EncodedPair {
    std::vector<int> source;
    std::vector<int> target;
    std::uint64_t key = 0; ///< tells its dropout from that of other pairs
};

/// Pairs as the network reads them, with the vocabularies learned from them.
struct ParallelCorpus {
    Subwords source;
    Subwords target;
    std::vector<EncodedPair> pairs;
    int overlongPairs = 0;
    std::set<std::string> commonWords; ///< as in TranslatorParts
};

/// Sources are lower-cased, and targets lose a capital that only marks the start of the sentence.
/// Some pairs lose their final full stop or mark on both sides, because people often type none.
/// Learning a vocabulary is one call of SentencePiece, and so one slice: seconds, on a large file.
Work<ParallelCorpus> prepareCorpus(const std::vector<SentencePair>& pairs, CorpusOptions options);

} // namespace attnlab
