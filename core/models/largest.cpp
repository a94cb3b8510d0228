#include "core/models/largest.h"

#include "core/base/matrix.h"

namespace attnlab {

std::vector<int> indicesOfLargest(std::span<const float> values, int count)
{
    constexpr int stretch = 32;
    std::vector<int> best;
    for (int first = 0; first < sizeOf(values) && count > 0; first += stretch) {
        const int end = std::min(first + stretch, sizeOf(values));
        if (sizeOf(best) == count) { // most stretches of a vocabulary hold no candidate
            const float toBeat = values[best.back()];
            int larger = 0;
#pragma omp simd reduction(+ : larger)
            for (int i = first; i < end; ++i)
                larger += values[i] > toBeat ? 1 : 0;
            if (larger == 0)
                continue;
        }
        for (int i = first; i < end; ++i) {
            if (sizeOf(best) == count && values[i] <= values[best.back()])
                continue;
            best.insert(std::partition_point(best.begin(), best.end(), [&](int j) { return values[j] >= values[i]; }),
                        i);
            best.resize(std::min(sizeOf(best), count));
        }
    }
    return best;
}

} // namespace attnlab
