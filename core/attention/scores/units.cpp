#include "core/attention/scores/units.h"

#include "core/base/random.h"

namespace attnlab {

Matrix seededParameter(const std::string& name, int rows, int cols)
{
    Random random(1, name);
    Matrix result(rows, cols);
    for (double& value : result.values())
        while (value == 0)
            value = random.tenths(rows > 8 ? 0.3 : 0.9);
    return result;
}

} // namespace attnlab
