#pragma once

#include "ui/document/document.h"

namespace attnlab {

/// A number that the user can set. It keeps its meaning while edits change what is on the stage.
struct NumberHandle {
    double value = 0;
    std::function<void(Scene&, double)> set;
    bool isShare = false; ///< it lies between 0 and 1
};

/// The scene's own number behind a selected cell, if there is one.
std::optional<Cell> inputBehind(const Moment& moment, const Scene& scene, const Cell& cell);
std::optional<NumberHandle> numberHandle(const Moment& moment, const Scene& scene, const Cell& cell);

/// The next or previous number on the stage in reading order, round and round.
std::optional<Cell> nextNumber(const Moment& moment, int direction);
/// The number beside, above or below the selection; the selection itself at an edge.
std::optional<Cell> neighbouringNumber(const Moment& moment, int down, int right);

} // namespace attnlab
