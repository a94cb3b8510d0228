#pragma once

#include "ui/figures/moment.h"

namespace attnlab {

/// On the trace's scale. NaN and the infinities get tones of the warning colour, which no colour map has.
QColor weightColour(const Moment& moment, double weight);

/// Which of several weights a pixel shows when it stands for them all: the one with the largest salience.
double weightSalience(double weight);

} // namespace attnlab
