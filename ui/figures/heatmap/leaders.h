#pragma once

#include "ui/figures/canvas/picture.h"
#include "ui/figures/moment/moment.h"

// What the overview adds when its heads are ranked.
namespace attnlab {

struct Ranking {
    std::vector<RankedHead> heads; ///< empty unless the moment's sort ranks
    QString problem;
};

Ranking rankingOf(const Moment& moment);
/// The words from which the two of a pair are chosen. Takes its lines from the top of `area`.
void addPairWords(Picture& picture, const Moment& moment, QRectF& area, double pixels);
/// The first heads with their measures and switches, and what the model makes of its input.
void addLeaders(Picture& picture, const Moment& moment, const QRectF& area, double pixels);

} // namespace attnlab
