#include "ui/figures/weight_colour.h"

#include "ui/figures/style.h"

#include <cmath>

namespace attnlab {

QColor weightColour(ColourMap colours, const WeightScale& scale, double weight)
{
    if (std::isfinite(weight))
        return weightColour(colours, scale.share(weight));
    return mixed(colour::warning, colour::paper, std::isnan(weight) ? 0 : weight > 0 ? 0.4 : 0.75);
}

double weightSalience(double weight)
{
    return std::isnan(weight) ? HUGE_VAL : weight;
}

} // namespace attnlab
