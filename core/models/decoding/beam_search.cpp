#include "core/models/decoding/beam_search.h"

#include <limits>
#include <numeric>
#include <tuple>

namespace attnlab {

template <class T>
std::vector<int> indicesOfLargest(std::span<const T> values, int count)
{
    constexpr int stretch = 32;
    std::vector<int> best;
    if (count > 8 * stretch) { // too many to insert one by one
        best.resize(values.size());
        std::iota(best.begin(), best.end(), 0);
        std::ranges::stable_sort(best, std::greater<>(), [&](int i) { return values[i]; });
        best.resize(std::min(sizeOf(best), count));
        return best;
    }
    for (int first = 0; first < sizeOf(values) && count > 0; first += stretch) {
        const int end = std::min(first + stretch, sizeOf(values));
        if (sizeOf(best) == count) { // most stretches of a vocabulary hold no candidate
            const T toBeat = values[best.back()];
            int larger = 0;
#pragma omp simd reduction(+ : larger)
            for (int i = first; i < end; ++i)
                larger += values[i] > toBeat ? 1 : 0;
            if (larger == 0)
                continue;
        }
        for (int i = first; i < end; ++i) {
            if (sizeOf(best) == count && values[i] <= values[best.back()])
                continue;
            best.insert(std::partition_point(best.begin(), best.end(), [&](int j) { return values[j] >= values[i]; }),
                        i);
            best.resize(std::min(sizeOf(best), count));
        }
    }
    return best;
}

template std::vector<int> indicesOfLargest(std::span<const float>, int);
template std::vector<int> indicesOfLargest(std::span<const double>, int);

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
