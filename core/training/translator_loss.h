#pragma once

#include "core/models/translator_design.h"
#include "core/training/loss.h"

#include <vector>

namespace attnlab {

/// Piece numbers. Both sides end with Subwords::stop.
struct EncodedPair {
    std::vector<int> source;
    std::vector<int> target;
    std::uint64_t key = 0; ///< tells its dropout from that of other pairs
};

/// The loss of predicting every target piece from the true pieces before it, for pairs of any lengths.
/// tape.backward() then gives the gradient.
template <class T>
Loss translatorLoss(Tape<T>& tape, const TranslatorDesign& design, std::vector<const EncodedPair*> batch,
                    const LossOptions& options);

} // namespace attnlab
