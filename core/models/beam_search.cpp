#include "core/models/beam_search.h"

#include <limits>
#include <tuple>

namespace attnlab {

void markWinner(Beam& beam, int stopId)
{
    int last = sizeOf(beam) - 1;
    int index = 0;
    double highest = -std::numeric_limits<double>::infinity();
    for (int t = 0; t < sizeOf(beam); ++t)
        for (int i = 0; i < sizeOf(beam[t]); ++i) {
            const BeamCandidate& candidate = beam[t][i];
            const double perPiece = candidate.logProbability / (t + 1);
            if (candidate.kept && candidate.piece.id == stopId && perPiece > highest)
                std::tie(highest, last, index) = std::tuple(perPiece, t, i);
        }
    for (int t = last; t >= 0; index = beam[t--][index].parent)
        beam[t][index].best = true;
}

std::vector<Piece> winnerOf(const Beam& beam)
{
    std::vector<Piece> pieces;
    for (const std::vector<BeamCandidate>& candidates : beam)
        for (const BeamCandidate& candidate : candidates)
            if (candidate.best)
                pieces.push_back(candidate.piece);
    return pieces;
}

} // namespace attnlab
