#pragma once

#include "ui/figures/moment.h"

namespace attnlab {

/// NaN and the infinities get tones of the warning colour, which no colour map has.
QColor weightColour(ColourMap colours, const WeightScale& scale, double weight);

/// Which of several weights a pixel shows when it stands for them all: the one with the largest salience.
double weightSalience(double weight);

} // namespace attnlab
