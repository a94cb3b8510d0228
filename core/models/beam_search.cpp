#include "core/models/beam_search.h"

#include <cmath>
#include <limits>

namespace attnlab {
namespace {

using BeamSteps = std::vector<std::vector<BeamCandidate>>;

/// Adds the likeliest ways of going on from one candidate, whose next step is `step`.
void addExtensions(std::vector<BeamCandidate>& candidates, const Decoding& decoding, const DecoderStep& step,
                   int parent, double logProbability, int count)
{
    // From the logits, because a forced piece's probability may have underflowed.
    const Prediction& top = step.likeliest.front();
    const double logNormalizer = top.logit - std::log(static_cast<double>(top.probability));
    for (const Prediction& next : step.pieceForced ? std::vector{step.chosen} : decoding.likeliest(step, count))
        candidates.push_back({parent, next.piece, logProbability + next.logit - logNormalizer});
}

void markBeamWinner(BeamSteps& beam)
{
    int last = sizeOf(beam) - 1;
    int index = 0;
    double highest = -std::numeric_limits<double>::infinity();
    for (int t = 0; t < sizeOf(beam); ++t)
        for (int i = 0; i < sizeOf(beam[t]); ++i) {
            const BeamCandidate& candidate = beam[t][i];
            const double perPiece = candidate.logProbability / (t + 1);
            if (candidate.kept && candidate.piece.id == Subwords::stop && perPiece > highest)
                std::tie(highest, last, index) = std::tuple(perPiece, t, i);
        }
    for (int t = last; t >= 0; index = beam[t--][index].parent)
        beam[t][index].best = true;
}

} // namespace

BeamSteps searchBeam(const Decoding& decoding, int width)
{
    BeamSteps beam;
    std::map<int, DecoderStep> alive; // by their index among the last step's candidates
    for (int t = 0; t < decoding.stepLimit() && (t == 0 || !alive.empty()); ++t) {
        std::map<int, DecoderStep> next;
        if (t == 0)
            next[-1] = decoding.step(0, nullptr);
        for (const auto& [index, before] : alive)
            next[index] = decoding.step(t, &before);

        std::vector<BeamCandidate> candidates;
        for (const auto& [parent, step] : next)
            addExtensions(candidates, decoding, step, parent, t == 0 ? 0 : beam.back()[parent].logProbability,
                          2 * width);
        std::stable_sort(candidates.begin(), candidates.end(), [](const BeamCandidate& a, const BeamCandidate& b) {
            return a.logProbability > b.logProbability;
        });
        candidates.resize(std::min(sizeOf(candidates), 2 * width));

        alive.clear();
        const int places = std::min(sizeOf(candidates), width);
        for (int i = 0; i < places; ++i) {
            candidates[i].kept = true;
            if (candidates[i].piece.id == Subwords::stop)
                --width;
            else
                choosePiece(alive[i] = next.at(candidates[i].parent), candidates[i].piece);
        }
        beam.push_back(std::move(candidates));
    }
    markBeamWinner(beam);
    return beam;
}

} // namespace attnlab
