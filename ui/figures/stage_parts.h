#pragma once

#include "ui/figures/block_marks.h"
#include "ui/figures/stage_layout.h"

// The parts of the stage figure.

namespace attnlab {

struct StageCanvas {
    Picture& picture;
    BlockMarks& blocks;
    const Moment& moment;
    const StageLayout& layout;
};

/// The query, one row per key, and the totals under them.
void addKeyRows(const StageCanvas& canvas);
/// A card for each stage after attention, and the words written so far.
void addFoot(const StageCanvas& canvas);
/// One key's score opened into its parts, on a card right of the scores.
void addOpenedScore(const StageCanvas& canvas);
/// Whole matrices as an equation, in place of all the above.
void addBoard(Picture& picture, BlockMarks& blocks, const Moment& moment, const QRectF& area, double smallestEm);

} // namespace attnlab
