#pragma once

#include "core/training/loss.h"

namespace attnlab {

/// Word numbers, sentence by sentence. There is at least one sentence, and none is empty.
struct EncodedDocument {
    std::vector<std::vector<int>> sentences;
    int label = 0;
    std::uint64_t key = 0; ///< tells its dropout from that of other documents
};

/// The loss of the hierarchical network on documents of any sizes. tape.backward() then gives the gradient.
template <class T>
Loss classifierLoss(Tape<T>& tape, const std::vector<const EncodedDocument*>& batch, const LossOptions& options);

} // namespace attnlab
