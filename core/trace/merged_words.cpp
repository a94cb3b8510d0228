#include "core/trace/site_numbers.h"

namespace attnlab {
namespace {

int firstPieceOf(const std::vector<int>& words, int word)
{
    return static_cast<int>(std::lower_bound(words.begin(), words.end(), word) - words.begin());
}

double shareOfPiece(const std::vector<int>& words, int piece)
{
    return 1.0 / (firstPieceOf(words, words[piece] + 1) - firstPieceOf(words, words[piece]));
}

} // namespace

SiteNumbers mergedWords(const SiteNumbers& pieces, const std::vector<int>& rowWords, const std::vector<int>& colWords,
                        const SiteNumbers* neighbour)
{
    const int cols = colWords.back() + 1;
    Matrix weights(rowWords.back() + 1, cols);
    FlagMatrix blocked(weights.rows(), cols, 1);
    for (int r = 0; r < pieces.rows(); ++r) {
        const double share = shareOfPiece(rowWords, r);
        for (int c = 0; c < pieces.cols(); ++c)
            if (!pieces.blocked(r, c)) {
                blocked(rowWords[r], colWords[c]) = 0;
                weights(rowWords[r], colWords[c]) += share * pieces.weight(r, c);
            }
    }

    const auto derive = [pieces, rowWords, colWords, cols](int first, int count) {
        const int start = firstPieceOf(rowWords, first);
        const DerivedRows own = pieces.derived(start, firstPieceOf(rowWords, first + count) - start);
        DerivedRows words{{count, cols}, {count, own.contexts.cols()}};
        BasicMatrix<int> visible(count, cols);
        for (int r = 0; r < own.scores.rows(); ++r) {
            const int row = rowWords[start + r] - first;
            const double share = shareOfPiece(rowWords, start + r);
            for (int c = 0; c < own.contexts.cols(); ++c)
                words.contexts(row, c) += share * own.contexts(r, c);
            for (int c = 0; c < pieces.cols(); ++c)
                if (double& mean = words.scores(row, colWords[c]); !pieces.blocked(start + r, c))
                    mean += (own.scores(r, c) - mean) / ++visible(row, colWords[c]);
        }
        return words;
    };
    SiteNumbers words(std::make_shared<const FloatMatrix>(weights.span()), derive);
    words.flags = sharedFlags(blocked, neighbour != nullptr ? neighbour->flags : nullptr);
    return words;
}

} // namespace attnlab
