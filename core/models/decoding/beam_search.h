#pragma once

#include "core/base/matrix.h"
#include "core/base/work.h"
#include "core/text/subwords.h"

#include <functional>
#include <map>
#include <span>

namespace attnlab {

// Choosing what to write: the likeliest pieces, and the likeliest sequence of them.

struct Prediction {
    Piece piece;
    double logit = 0;
    double probability = 0;
};

/// The indices of the `count` largest values, largest first, and the lower index first among equals.
/// No value may be NaN.
template <class T>
std::vector<int> indicesOfLargest(std::span<const T> values, int count);

struct BeamCandidate {
    int parent = -1;           ///< the candidate of the step before that this one extends
    Piece piece;               ///< the stop piece ends a candidate
    double logProbability = 0; ///< of all its pieces so far
    bool kept = false;         ///< false for the runners-up that fell out of the beam
    bool best = false;         ///< on the path that won
};

/// For each step, those kept and as many runners-up, likeliest first. It may have more steps than the winner.
using Beam = std::vector<std::vector<BeamCandidate>>;

struct BeamLimits {
    int width = 1;
    int steps = 0;
    int stopId = 0;
};

struct Continuation {
    Piece piece;
    double logProbability = 0; ///< of this piece alone
};

/// Marks the path to the stopped candidate with the highest log-probability per piece or, if none stopped, to the
/// likeliest of the last step.
void markWinner(Beam& beam, int stopId);
std::vector<Piece> winnerOf(const Beam& beam);

/// Moves a decoder's state past the piece `last` (null at step 0), and returns the `count` likeliest continuations.
template <class State>
using Extend = std::function<std::vector<Continuation>(State& state, int step, const Piece* last, int count)>;

/// A candidate that stops takes its place in the beam with it, and the search ends when no place is left.
template <class State>
Work<Beam> searchBeam(State first, BeamLimits limits, std::type_identity_t<Extend<State>> extend)
{
    Beam beam;
    std::map<int, State> alive; // by their index among the last step's candidates
    alive.emplace(-1, std::move(first));
    for (int step = 0, width = limits.width; step < limits.steps && !alive.empty(); ++step) {
        std::vector<BeamCandidate> candidates;
        for (auto& entry : alive) {
            const BeamCandidate* parent = step == 0 ? nullptr : &beam.back()[entry.first];
            for (const Continuation& next : extend(entry.second, step, parent ? &parent->piece : nullptr, 2 * width))
                candidates.push_back(
                    {entry.first, next.piece, (parent ? parent->logProbability : 0) + next.logProbability});
            co_yield Progress{step, limits.steps};
        }
        std::ranges::stable_sort(candidates, [](const BeamCandidate& a, const BeamCandidate& b) {
            return a.logProbability > b.logProbability;
        });
        candidates.resize(std::min(sizeOf(candidates), 2 * width));

        const std::map<int, State> parents = std::exchange(alive, {});
        for (int i = 0, places = std::min(sizeOf(candidates), width); i < places; ++i) {
            candidates[i].kept = true;
            if (candidates[i].piece.id == limits.stopId)
                --width;
            else
                alive.emplace(i, parents.at(candidates[i].parent));
        }
        beam.push_back(std::move(candidates));
    }
    markWinner(beam, limits.stopId);
    co_return beam;
}

} // namespace attnlab
