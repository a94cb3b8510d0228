#include "core/models/transformer/layers.h"

#include <cmath>

namespace attnlab {

int PositionBias::bucket(int offset) const
{
    const int count = bothWays ? table.rows / 2 : table.rows;
    const int first = bothWays && offset > 0 ? count : 0;
    const int distance = bothWays ? std::abs(offset) : std::max(-offset, 0);
    const int exact = count / 2;
    if (distance < exact)
        return first + distance;
    // In float, so that a distance on the edge of a bucket falls on the side that it did in training.
    const float share = std::log(static_cast<float>(distance) / static_cast<float>(exact)) /
                        static_cast<float>(std::log(1.0 * farthest / exact));
    return first + std::min(exact + static_cast<int>(share * static_cast<float>(count - exact)), count - 1);
}

Matrix PositionBias::operator()(int head, int firstQuery, int queries, int keys) const
{
    std::vector<double> byOffset(queries + keys); // from the last query's view of the first key
    for (int i = 0; i < sizeOf(byOffset); ++i)
        byOffset[i] = table(bucket(i - (firstQuery + queries - 1)), head);
    Matrix bias(queries, keys);
    for (int r = 0; r < queries; ++r)
        std::copy_n(byOffset.begin() + (queries - 1 - r), keys, bias.row(r).begin());
    return bias;
}

} // namespace attnlab
