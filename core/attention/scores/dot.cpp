#include "core/attention/scores/dot.h"

namespace attnlab {

ScoreFunction dotScore()
{
    return {.name = "dot", .comparesDirectly = true, .formula = formulaOf<Dot>()};
}

} // namespace attnlab
